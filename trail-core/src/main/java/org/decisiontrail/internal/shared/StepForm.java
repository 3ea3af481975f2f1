package org.decisiontrail.internal.shared;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import java.io.IOException;
import java.io.StringReader;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtType;
import org.jspecify.annotations.Nullable;

/** The one JSON form of a step. It holds every field but the salt, which each writing adds anew. */
@SuppressWarnings("exports")
public final class StepForm {
  static final int SALT_BYTES = 16;

  /** More JSON values than any step has. */
  static final int MAX_VALUES = StepFields.MAX_CALLS + StepFields.MAX_LABELS + 100;

  private static final Pattern SALT = Pattern.compile("[0-9a-f]{32}");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Map<String, Object> fields;

  private StepForm(Map<String, ?> given, int maxTextBytes) {
    Map<String, Object> checked = StepFields.checked(given);
    StepTexts.fit(checked, maxTextBytes);
    fields = ImmutableSortedMap.copyOf(checked);
  }

  /** Returns the step with these JSON fields, or names the one at fault. No text is at fault. */
  public static StepForm of(Map<String, ?> fields) {
    return new StepForm(fields, Thought.MAX_CONTENT_BYTES);
  }

  /** Returns the salted form of plain text. */
  public static StepForm note(String text) {
    Map<String, Object> fields = new HashMap<>(Map.of("step", "note"));
    fields.put("text", text);
    return of(fields);
  }

  /** Returns the step that content is, only if writing that step gives the same bytes. */
  public static Optional<StepForm> read(String content) {
    if (!content.startsWith("{\"") || !content.contains("\"salt\":\"")) {
      return Optional.empty();
    }
    try {
      Map<String, @Nullable Object> fields = new HashMap<>();
      JsonInput.read(
              new StringReader(content),
              parser -> (Map<?, ?>) requireNonNull(JsonTree.read(parser, MAX_VALUES)))
          .forEach((name, value) -> fields.put((String) name, value));
      if (fields.remove("salt") instanceof String salt && SALT.matcher(salt).matches()) {
        return Optional.of(of(fields)).filter(step -> step.write(salt).equals(content));
      }
      return Optional.empty();
    } catch (InvalidInputException | IOException notAStep) {
      return Optional.empty();
    }
  }

  /** Returns the fields in order of name. Values are strings, longs, booleans, lists and maps. */
  public Map<String, Object> fields() {
    return fields;
  }

  /** Returns this step with each long text cut to so many bytes of UTF-8. */
  public StepForm shortenedTo(int maxTextBytes) {
    return new StepForm(fields, maxTextBytes);
  }

  /** Returns the type of the step's record; nothing for a note, whose type is the caller's. */
  public Optional<ThoughtType> type() {
    return switch (String.valueOf(fields.get("step"))) {
      case "note" -> Optional.empty();
      case "tool_call" -> Optional.of(ThoughtType.PLAN);
      case "reply" ->
          Optional.of(fields.containsKey("calls") ? ThoughtType.PLAN : ThoughtType.DECISION);
      default -> Optional.of(ThoughtType.ANALYSIS);
    };
  }

  /** Starts a thought with this step under a new salt, and with its type if it has one. */
  public Thought.Builder thought() {
    byte[] salt = new byte[SALT_BYTES];
    RANDOM.nextBytes(salt);
    Thought.Builder thought =
        Thought.builder().saltedContent(write(HexFormat.of().formatHex(salt)));
    type().ifPresent(thought::type);
    return thought;
  }

  /** Returns the labels, in order of key. */
  @SuppressWarnings("unchecked") // StepFields made it.
  public Map<String, String> labels() {
    return (Map<String, String>) fields.getOrDefault("labels", Map.of());
  }

  /** Returns the names of the tools that a reply asks for. */
  @SuppressWarnings("unchecked") // StepFields made it.
  public List<String> calls() {
    return (List<String>) fields.getOrDefault("calls", List.of());
  }

  /** Returns what a search looks at: each text, and the labels' values. */
  public List<String> texts() {
    List<String> texts = new ArrayList<>(labels().values());
    texts.addAll(calls());
    for (String field : StepTexts.CUTTABLE) {
      if (fields.get(field) instanceof String text) {
        texts.add(text);
      }
    }
    return texts;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StepForm step && fields.equals(step.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  private String write(String salt) {
    Map<String, Object> salted = new HashMap<>(fields);
    salted.put("salt", salt);
    return Jcs.write(salted);
  }
}
