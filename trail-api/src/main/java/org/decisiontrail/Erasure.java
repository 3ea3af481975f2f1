package org.decisiontrail;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.immutables.value.Value;

/**
 * An order to erase content: which records, who orders it, and why. A record must pass every
 * selector. The trail's own records are never selected.
 */
@Value.Immutable
@ValueStyle
@SuppressWarnings("exports")
public abstract class Erasure {
  Erasure() {}

  /** Starts an order. It needs an agent id, a reason and at least one selector. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns the ids that records must have one of; empty for any. */
  public abstract Set<String> ids();

  /** Returns the task that records must have. */
  public abstract Optional<String> taskId();

  /** Returns the session that records must have. */
  public abstract Optional<String> sessionId();

  /** Returns the time that records must be stamped before. */
  public abstract Optional<Instant> before();

  /** Returns the labels that records must all have. */
  @Value.Default
  @Value.Redacted
  public Map<String, String> labels() {
    return Map.of();
  }

  /** Returns whether records must have been erased already. */
  public abstract boolean alreadyErased();

  /** Returns who orders it. */
  public abstract String agentId();

  /** Returns why. */
  public abstract String reason();

  /** Returns who is told of the progress. It is no part of the order's equality. */
  @Value.Auxiliary
  public abstract LongConsumer progress();

  /** Builds an order. Each method throws {@link InvalidInputException} for a bad value. */
  public static final class Builder {
    private final ImmutableErasure.Builder values =
        new ImmutableErasure.Builder().alreadyErased(false).progress(count -> {});
    private final Map<String, String> labels = new TreeMap<>();
    private boolean byIds;

    private Builder() {}

    /** Selects one more record by its id. */
    public Builder id(String id) {
      return ids(List.of(Fields.present("id", id)));
    }

    /** Selects more records by their ids. An order that is left with no id at all is refused. */
    public Builder ids(Collection<String> ids) {
      ids.forEach(id -> values.addIds(Fields.soughtId("id", id)));
      byIds = true;
      return this;
    }

    /** Selects one task's records. */
    public Builder taskId(String taskId) {
      values.taskId(Fields.unreserved(Fields.soughtId("task_id", taskId)));
      return this;
    }

    /** Selects one session's records. */
    public Builder sessionId(String sessionId) {
      values.sessionId(Fields.soughtId("session_id", sessionId));
      return this;
    }

    /** Selects the records stamped before this time. */
    public Builder before(Instant before) {
      values.before(before);
      return this;
    }

    /** Selects the steps that have exactly this label. The erasure's note does not name it. */
    public Builder label(String key, String value) {
      Fields.addLabel(labels, key, value);
      return this;
    }

    /** Sets whether to select only records that are erased already, for a new key to sign too. */
    public Builder alreadyErased(boolean alreadyErased) {
      values.alreadyErased(alreadyErased);
      return this;
    }

    /** Sets who orders the erasure. */
    public Builder agentId(String agentId) {
      values.agentId(Fields.newId("agent_id", agentId));
      return this;
    }

    /** Sets why, in one line of up to 1,024 bytes. It stays for good: name no person. */
    public Builder reason(String reason) {
      values.reason(Fields.newId("reason", reason));
      return this;
    }

    /**
     * Sets who is told, now and then and on the calling thread, how many selected records have been
     * checked. It is then told 0 as the erasing starts, and between transactions how many are done.
     * If it throws, the erasure stops.
     */
    public Builder progress(LongConsumer progress) {
      values.progress(progress);
      return this;
    }

    /** Returns the order, or throws if it lacks its agent id, its reason or any selector. */
    public Erasure build() {
      Erasure erasure = values.labels(labels).build();
      if (!labels.isEmpty() && erasure.alreadyErased()) {
        throw Fields.refused("label", "cannot select erased records, which have lost their labels");
      }
      if (byIds && erasure.ids().isEmpty()) {
        // Or a list that happens to be empty would widen the erasure.
        throw Fields.refused("ids", "is empty");
      }
      if (!byIds
          && labels.isEmpty()
          && erasure.taskId().isEmpty()
          && erasure.sessionId().isEmpty()
          && erasure.before().isEmpty()
          && !erasure.alreadyErased()) {
        throw new InvalidInputException(
            "an erasure needs a selector: ids, a task, a session, a label or a time");
      }
      return erasure;
    }
  }
}
