package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.internal.shared.StepForm;
import org.jspecify.annotations.Nullable;

/**
 * One thing in an agent's life, such as a message or a tool call, as the content of a record.
 * Immutable. It is stored as canonical JSON with a random salt, so that once it is erased, its hash
 * cannot be tested against guesses.
 *
 * <p>No text is refused: one that is too long is shortened, an unpaired surrogate becomes U+FFFD,
 * and {@link #cut()} says so.
 */
@SuppressWarnings("exports")
public final class Step {
  /** What a step is. Later releases may add kinds. */
  public enum Kind {
    /** Plain text, salted. Its record has the type that the caller gives. */
    NOTE,
    /** What the model was told. Its record is an analysis. */
    MESSAGE,
    /** What the model said. Its record is a plan if it asks for tools, and else a decision. */
    REPLY,
    /** A tool that is about to run. Its record is a plan. */
    TOOL_CALL,
    /** What a tool gave. Its record is an analysis. */
    TOOL_RESULT,
    /** A failure of the call. Its record is an analysis. */
    ERROR;

    /** Returns the name that is stored, such as {@code tool_call}. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * What a text was before it was shortened or repaired. An unpaired surrogate counts as {@code ?}.
   *
   * @param length in bytes of UTF-8
   * @param sha256 of those bytes, in lowercase hexadecimal
   */
  public record Cut(long length, String sha256) {}

  private final StepForm form;

  private Step(StepForm form) {
    this.form = form;
  }

  /** Starts a note, which needs a text. */
  public static Builder note() {
    return new Builder(Kind.NOTE);
  }

  /** Starts a message of a role such as {@code user} or {@code system}. It needs a text. */
  public static Builder message(String role) {
    return new Builder(Kind.MESSAGE).set("role", role);
  }

  /** Starts a model's reply. */
  public static Builder reply() {
    return new Builder(Kind.REPLY);
  }

  /** Starts the call of a tool. */
  public static Builder toolCall(String tool) {
    return new Builder(Kind.TOOL_CALL).set("tool", tool);
  }

  /** Starts the result of a tool. */
  public static Builder toolResult(String tool) {
    return new Builder(Kind.TOOL_RESULT).set("tool", tool);
  }

  /**
   * Starts an error whose text is the failure's class. Its message can hold a key, so it is left
   * out.
   */
  public static Builder error(Throwable failure) {
    return new Builder(Kind.ERROR).text(failure.getClass().getName());
  }

  /** Returns the step that a record holds, if writing that step would give its very content. */
  public static Optional<Step> of(ThoughtRecord record) {
    return record.content().flatMap(StepForm::read).map(Step::new);
  }

  /**
   * Starts a thought of this step under a new salt. It needs a task and an agent, and for a note a
   * type. With an id, a retry may differ in its salt; it conflicts once the record is erased.
   */
  public Thought.Builder thought() {
    return form.thought();
  }

  /** Returns a builder that holds this step's fields. */
  public Builder toBuilder() {
    Builder builder = new Builder(kind());
    builder.fields.putAll(form.fields());
    return builder;
  }

  /** Returns what this step is. */
  public Kind kind() {
    return Kind.valueOf(field("step", String.class).orElseThrow().toUpperCase(Locale.ROOT));
  }

  /** Returns the text. A tool call has none. */
  public Optional<String> text() {
    return field("text", String.class);
  }

  /** Returns a message's role. */
  public Optional<String> role() {
    return field("role", String.class);
  }

  /** Returns the model that replied. */
  public Optional<String> model() {
    return field("model", String.class);
  }

  /** Returns the reasoning that came with a reply. */
  public Optional<String> reasoning() {
    return field("reasoning", String.class);
  }

  /** Returns the names of the tools that a reply asks for. */
  public List<String> calls() {
    return form.calls();
  }

  /** Returns why a reply ended, such as {@code stop}, {@code cancelled} or {@code error}. */
  public Optional<String> finish() {
    return field("finish", String.class);
  }

  /** Returns how many tokens the model read for a reply. */
  public OptionalLong inputTokens() {
    return count("input_tokens");
  }

  /** Returns how many tokens the model wrote for a reply. */
  public OptionalLong outputTokens() {
    return count("output_tokens");
  }

  /** Returns the tool of a call or a result. */
  public Optional<String> tool() {
    return field("tool", String.class);
  }

  /** Returns the id that pairs a tool call with its result. */
  public Optional<String> callId() {
    return field("call_id", String.class);
  }

  /** Returns a tool call's arguments, as the model gave them. */
  public Optional<String> arguments() {
    return field("arguments", String.class);
  }

  /** Returns whether this is the result of a tool that failed. */
  public boolean failed() {
    return field("failed", Boolean.class).orElse(false);
  }

  /** Returns the labels, in order of key. */
  public Map<String, String> labels() {
    return form.labels();
  }

  /** Returns the id of the trace that it was part of. */
  public Optional<String> traceId() {
    return field("trace_id", String.class);
  }

  /** Returns the id of the span that it was part of. */
  public Optional<String> spanId() {
    return field("span_id", String.class);
  }

  /** Returns the texts that were shortened or repaired, by their stored names. */
  public Map<String, Cut> cut() {
    ImmutableMap.Builder<String, Cut> cuts = ImmutableMap.builder();
    if (form.fields().get("cut") instanceof Map<?, ?> marks) {
      marks.forEach(
          (field, mark) -> {
            Map<?, ?> cut = (Map<?, ?>) mark;
            cuts.put(
                (String) field,
                new Cut(
                    (Long) requireNonNull(cut.get("length")), String.valueOf(cut.get("sha256"))));
          });
    }
    return cuts.buildOrThrow();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Step step && form.equals(step.form);
  }

  @Override
  public int hashCode() {
    return form.hashCode();
  }

  /** Returns the kind alone, so that no log gets the content. */
  @Override
  public String toString() {
    return "Step " + kind();
  }

  Step shortenedTo(int maxTextBytes) {
    return new Step(form.shortenedTo(maxTextBytes));
  }

  private <T> Optional<T> field(String name, Class<T> type) {
    return Optional.ofNullable(form.fields().get(name)).map(type::cast);
  }

  private OptionalLong count(String name) {
    return field(name, Long.class).map(OptionalLong::of).orElse(OptionalLong.empty());
  }

  /** Builds a step. Null leaves a field out. */
  public static final class Builder {
    private final Map<String, Object> fields = new HashMap<>();

    private Builder(Kind kind) {
      fields.put("step", kind.toString());
    }

    /** Sets the text of anything but a tool call. */
    public Builder text(@Nullable String text) {
      return set("text", text);
    }

    /** Sets the model that replied. */
    public Builder model(@Nullable String model) {
      return set("model", model);
    }

    /** Sets the reasoning that came with a reply. */
    public Builder reasoning(@Nullable String reasoning) {
      return set("reasoning", reasoning);
    }

    /** Sets the names of the tools that a reply asks for. The first 1,000 are kept. */
    public Builder calls(List<String> tools) {
      return set("calls", new ArrayList<>(tools));
    }

    /** Sets why a reply ended. */
    public Builder finish(@Nullable String finish) {
      return set("finish", finish);
    }

    /** Sets how many tokens the model read for a reply. */
    public Builder inputTokens(long inputTokens) {
      return set("input_tokens", inputTokens);
    }

    /** Sets how many tokens the model wrote for a reply. */
    public Builder outputTokens(long outputTokens) {
      return set("output_tokens", outputTokens);
    }

    /** Sets the id that pairs a tool call with its result. */
    public Builder callId(@Nullable String callId) {
      return set("call_id", callId);
    }

    /** Sets a tool call's arguments. */
    public Builder arguments(@Nullable String arguments) {
      return set("arguments", arguments);
    }

    /** Sets whether a result is that of a tool that failed. */
    public Builder failed(boolean failed) {
      return set("failed", failed ? Boolean.TRUE : null);
    }

    /**
     * Sets a label, by which the step can be found and erased. A step has up to 100. The key and
     * the value have up to 1,024 bytes each, and the key is not empty and has no {@code =}.
     */
    public Builder label(String key, String value) {
      Map<Object, Object> labels = copyOf("labels");
      labels.put(requireNonNull(key, "key"), requireNonNull(value, "value"));
      return set("labels", labels);
    }

    /** Sets the id of the trace that it is part of. */
    public Builder traceId(@Nullable String traceId) {
      return set("trace_id", traceId);
    }

    /** Sets the id of the span that it is part of. */
    public Builder spanId(@Nullable String spanId) {
      return set("span_id", spanId);
    }

    /**
     * Returns the step.
     *
     * @throws InvalidInputException if it lacks a text that it needs, has a field of another kind
     *     of step, or has a bad label or a negative count
     */
    public Step build() {
      return new Step(StepForm.of(fields));
    }

    private Builder set(String field, @Nullable Object value) {
      if (fields.containsKey("cut")) {
        // The mark has the hash of the old text, which may be just what is being redacted.
        Map<Object, Object> cuts = copyOf("cut");
        cuts.remove(field);
        fields.put("cut", cuts);
      }
      fields.compute(field, (name, old) -> value);
      return this;
    }

    private Map<Object, Object> copyOf(String field) {
      return new HashMap<>((Map<?, ?>) fields.getOrDefault(field, Map.of()));
    }
  }
}
