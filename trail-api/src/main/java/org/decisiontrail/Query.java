package org.decisiontrail;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.immutables.value.Value;

/** Which records to list. A record must pass every filter. The order is that of insertion. */
@Value.Immutable
@ValueStyle
@SuppressWarnings("exports")
public abstract class Query {
  Query() {}

  /** Returns the query for every record. */
  public static Query all() {
    return builder().build();
  }

  /** Returns the query for one task's chain. */
  public static Query task(String taskId) {
    return builder().taskId(taskId).build();
  }

  /** Starts a query with no filter and no limit, oldest first. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the task that records must have. */
  public abstract Optional<String> taskId();

  /** Returns the agent that records must have. */
  public abstract Optional<String> agentId();

  /** Returns the type that records must have. */
  public abstract Optional<ThoughtType> type();

  /** Returns the session that records must have. */
  public abstract Optional<String> sessionId();

  /** Returns the earliest time, which is included. */
  public abstract Optional<Instant> since();

  /** Returns the time that ends the range, which is not included. */
  public abstract Optional<Instant> until();

  /** Returns the id of the record after which the listing goes on. */
  public abstract Optional<String> after();

  /** Returns the most records to list. */
  public abstract OptionalLong limit();

  /** Returns whether the listing runs from the newest record to the oldest. */
  public abstract boolean newestFirst();

  /** Returns how the task ids of records must start. */
  @Value.Default
  public Optional<String> taskPrefix() {
    return Optional.empty();
  }

  /** Returns the text that records must hold. */
  @Value.Default
  @Value.Redacted
  public Optional<String> grep() {
    return Optional.empty();
  }

  /** Returns whether that text may stand in another letter case. */
  @Value.Default
  public boolean ignoreCase() {
    return false;
  }

  /** Returns the labels that records must all have. */
  @Value.Default
  @Value.Redacted
  public Map<String, String> labels() {
    return Map.of();
  }

  /** Returns the id of the record whose neighbours are listed. */
  @Value.Default
  public Optional<String> around() {
    return Optional.empty();
  }

  /** Returns how many neighbours on each side of that record are listed. */
  @Value.Default
  public int context() {
    return 5;
  }

  /** Builds a query. Each method throws {@link InvalidInputException} for a bad value. */
  public static final class Builder {
    private final ImmutableQuery.Builder values = new ImmutableQuery.Builder().newestFirst(false);
    private final Map<String, String> labels = new TreeMap<>();

    private Builder() {}

    /** Keeps one task's records. */
    public Builder taskId(String taskId) {
      values.taskId(Fields.soughtId("task_id", taskId));
      return this;
    }

    /** Keeps one agent's records. */
    public Builder agentId(String agentId) {
      values.agentId(Fields.soughtId("agent_id", agentId));
      return this;
    }

    /** Keeps the records of one type. */
    public Builder type(ThoughtType type) {
      values.type(type);
      return this;
    }

    /** Keeps one session's records. */
    public Builder sessionId(String sessionId) {
      values.sessionId(Fields.soughtId("session_id", sessionId));
      return this;
    }

    /** Keeps records stamped at or after this time. */
    public Builder since(Instant since) {
      values.since(since);
      return this;
    }

    /** Keeps records stamped before this time. */
    public Builder until(Instant until) {
      values.until(until);
      return this;
    }

    /** Goes on after this record, in the listing's direction. Pass a page's last id. */
    public Builder after(String recordId) {
      values.after(Fields.soughtId("after", recordId));
      return this;
    }

    /** Lists at most this many records. */
    public Builder limit(long limit) {
      if (limit < 0) {
        throw Fields.refused("limit", "is " + limit + "; expected 0 or more");
      }
      values.limit(limit);
      return this;
    }

    /** Sets whether to list from the newest record to the oldest. */
    public Builder newestFirst(boolean newestFirst) {
      values.newestFirst(newestFirst);
      return this;
    }

    /** Keeps the records of the tasks whose ids start with this text. */
    public Builder taskPrefix(String prefix) {
      values.taskPrefix(Optional.of(Fields.soughtText("task_prefix", prefix)));
      return this;
    }

    /**
     * Keeps the records that hold this text, of 1 to 1,024 bytes, literally. In a step it looks at
     * the texts and the labels' values as people read them, and not at their JSON or the salt.
     */
    public Builder grep(String text) {
      values.grep(Optional.of(Fields.soughtText("grep", text)));
      return this;
    }

    /** Sets whether that text may stand in another letter case. */
    public Builder ignoreCase(boolean ignoreCase) {
      values.ignoreCase(ignoreCase);
      return this;
    }

    /** Keeps the steps that have exactly this label, besides any others that are asked for. */
    public Builder label(String key, String value) {
      Fields.addLabel(labels, key, value);
      return this;
    }

    /** Keeps a record and its neighbours in its task. Other filters then apply to those. */
    public Builder around(String recordId) {
      values.around(Optional.of(Fields.soughtId("around", recordId)));
      return this;
    }

    /** Sets how many neighbours on each side {@link #around} keeps. The default is 5. */
    public Builder context(int records) {
      if (records < 0) {
        throw Fields.refused("context", "is " + records + "; expected 0 or more");
      }
      values.context(records);
      return this;
    }

    /** Returns the query. */
    public Query build() {
      return values.labels(labels).build();
    }
  }
}
