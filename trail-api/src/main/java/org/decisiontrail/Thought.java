package org.decisiontrail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.util.Optional;
import org.immutables.value.Value;

/**
 * One step to be recorded. A thought that exists is valid: its builder refuses anything else.
 *
 * <p>Text is stored exactly as given, never trimmed or normalised. Ids are not blank and have no
 * control character. They can never be erased, so keep personal data out of them.
 */
@Value.Immutable
@ValueStyle
@SuppressWarnings("exports")
public abstract class Thought {
  /** The most content that a record can hold, in bytes of UTF-8: 16 MiB. */
  public static final int MAX_CONTENT_BYTES = 16 << 20;

  /** The most that any other field can hold, in bytes of UTF-8. */
  public static final int MAX_FIELD_BYTES = 1024;

  /** How the ids of the trail's own tasks start. No thought's task id may start with it. */
  public static final String RESERVED_TASK_PREFIX = "trail:";

  /** The task that has one record for each recovery. */
  public static final String INCIDENTS_TASK = RESERVED_TASK_PREFIX + "incidents";

  /**
   * The agent of the note that a recovery adds to each task that it changed. Any writer can use it.
   */
  public static final String RECOVERY_AGENT = RESERVED_TASK_PREFIX + "recovery";

  Thought() {}

  /** Starts a thought. Type, task id, agent id and content are required. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns as much of a text as fits in so many bytes of UTF-8, for text that you do not control,
   * such as a model's. It never cuts within a code point, and puts U+FFFD in place of each unpaired
   * surrogate, which is what a careless cut leaves of an emoji. Any other text that fits is
   * returned as it is. Nothing marks a change: compare the result with the text to know.
   *
   * @throws InvalidInputException if the limit is negative or over {@link #MAX_CONTENT_BYTES}
   */
  public static String excerpt(String text, int maxBytes) {
    if (maxBytes < 0 || maxBytes > MAX_CONTENT_BYTES) {
      throw Fields.refused("maxBytes", "is " + maxBytes + "; expected 0 to " + MAX_CONTENT_BYTES);
    }
    // No char takes more than three bytes.
    ByteBuffer utf8 = ByteBuffer.allocate((int) Math.min(maxBytes, 3L * text.length()));
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .replaceWith("\uFFFD".getBytes(UTF_8))
        .encode(CharBuffer.wrap(text), utf8, true);
    return UTF_8.decode(utf8.flip()).toString();
  }

  /** Returns what kind of step this is. */
  public abstract ThoughtType type();

  /** Returns the task, which names the chain that the record joins. */
  public abstract String taskId();

  /** Returns who is recording. */
  public abstract String agentId();

  /** Returns the text, which may be empty. */
  @Value.Redacted
  public abstract String content();

  /** Returns whether the content is a step, whose salt does not count when a retry is compared. */
  @Value.Default
  public boolean salted() {
    return false;
  }

  /** Returns the session, which groups records across tasks. */
  public abstract Optional<String> sessionId();

  /** Returns the id that the record is to have; without one it gets a random UUID. */
  public abstract Optional<String> id();

  /** Returns the hash that must be the task's newest for the append to succeed. */
  public abstract Optional<String> prevHash();

  /** Builds a thought. Each method throws {@link InvalidInputException} for a bad value. */
  public static final class Builder {
    private final ImmutableThought.Builder values = new ImmutableThought.Builder();

    private Builder() {}

    /** Sets what kind of step this is. */
    public Builder type(ThoughtType type) {
      values.type(Fields.present("type", type));
      return this;
    }

    /** Sets the task. Task ids are compared byte for byte. */
    public Builder taskId(String taskId) {
      values.taskId(Fields.newTaskId(taskId));
      return this;
    }

    /** Sets who is recording. */
    public Builder agentId(String agentId) {
      values.agentId(Fields.newId("agent_id", agentId));
      return this;
    }

    /**
     * Sets the text: any Unicode, up to {@link #MAX_CONTENT_BYTES}, with no unpaired surrogate.
     * {@link Thought#excerpt} makes any text so.
     */
    public Builder content(String content) {
      values.content(Fields.text("content", content, MAX_CONTENT_BYTES)).salted(false);
      return this;
    }

    /**
     * Sets content that is a step, as {@code Step.thought()} does. A retry is then the same thought
     * if it differs only in its salt, and conflicts if the stored record is erased.
     */
    public Builder saltedContent(String content) {
      content(content);
      values.salted(true);
      return this;
    }

    /** Sets the session. */
    public Builder sessionId(String sessionId) {
      values.sessionId(Fields.newId("session_id", sessionId));
      return this;
    }

    /**
     * Sets the record's id, which makes a retry safe: appending the same id with the same fields
     * returns the stored record, and with other fields is a {@link ConflictException}.
     */
    public Builder id(String id) {
      values.id(Fields.newId("id", id));
      return this;
    }

    /**
     * Makes the append conditional: it is a {@link ConflictException} unless this is the hash of
     * the task's newest record, or {@link ThoughtRecord#ZERO_HASH} and the task has none.
     */
    public Builder prevHash(String prevHash) {
      values.prevHash(Fields.hash("prev_hash", prevHash));
      return this;
    }

    /** Returns the thought, or throws if a required field is not set. */
    public Thought build() {
      return values.build();
    }
  }
}
