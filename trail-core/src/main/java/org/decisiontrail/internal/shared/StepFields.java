package org.decisiontrail.internal.shared;

import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableSortedMap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.jspecify.annotations.Nullable;

/** Which fields each kind of step has, and what each may hold. */
final class StepFields {
  static final int MAX_CALLS = 1000;
  static final int MAX_LABELS = 100;
  static final Set<String> LONG_TEXTS = Set.of("text", "reasoning", "arguments");

  private static final long MAX_COUNT = (1L << 53) - 1;
  private static final Pattern SHA256 = Pattern.compile("[0-9a-f]{64}");
  private static final List<String> COMMON = List.of("labels", "trace_id", "span_id", "cut");

  private record Kind(List<String> required, List<String> optional) {}

  private static final Map<String, Kind> KINDS =
      Map.of(
          "note", new Kind(List.of("text"), List.of()),
          "message", new Kind(List.of("role", "text"), List.of()),
          "reply",
              new Kind(
                  List.of(),
                  List.of(
                      "text",
                      "model",
                      "reasoning",
                      "calls",
                      "finish",
                      "input_tokens",
                      "output_tokens")),
          "tool_call", new Kind(List.of("tool"), List.of("call_id", "arguments")),
          "tool_result", new Kind(List.of("tool"), List.of("call_id", "text", "failed")),
          "error", new Kind(List.of("text"), List.of()));

  private StepFields() {}

  /** Returns the name of every field that some kind of step has, but for the salt. */
  static Set<String> names() {
    Set<String> names = new HashSet<>(COMMON);
    names.add("step");
    for (Kind kind : KINDS.values()) {
      names.addAll(kind.required());
      names.addAll(kind.optional());
    }
    return names;
  }

  /** Returns the fields with immutable values, without those that are null or empty collections. */
  static Map<String, Object> checked(Map<String, ?> given) {
    String name = text("step", given.get("step"));
    Kind kind = KINDS.get(name);
    if (kind == null) {
      throw refused(
          "step",
          "is "
              + Printable.quote(name)
              + "; expected note, message, reply, tool_call, tool_result or error");
    }
    List<String> allowed = new ArrayList<>(kind.required());
    allowed.addAll(kind.optional());
    allowed.addAll(COMMON);
    Map<String, Object> fields = new TreeMap<>();
    given.forEach(
        (field, value) -> {
          if (value == null) {
            return;
          }
          if (!field.equals("step") && !allowed.contains(field)) {
            throw new InvalidInputException(
                "a step of the kind "
                    + name
                    + " has no field "
                    + Printable.quote(field)
                    + "; it may have "
                    + String.join(", ", allowed));
          }
          Object checked = value(field, value);
          if (!checked.equals(List.of()) && !checked.equals(Map.of())) {
            fields.put(field, checked);
          }
        });
    kind.required().forEach(field -> text(field, fields.get(field)));
    return fields;
  }

  private static Object value(String field, Object value) {
    return switch (field) {
      case "input_tokens", "output_tokens" -> count(field, value);
      case "calls" -> calls(value);
      case "labels" -> labels(value);
      case "cut" -> cuts(value);
      case "failed" -> {
        if (!(value instanceof Boolean)) {
          throw refused(field, "is not true or false");
        }
        yield value;
      }
      default -> text(field, value);
    };
  }

  private static String text(String field, @Nullable Object value) {
    if (value instanceof String text) {
      return text;
    }
    throw refused(field, value == null ? "is missing" : "is not a string");
  }

  private static long count(String field, @Nullable Object value) {
    if (value instanceof Number number) {
      double count = number.doubleValue();
      if (count >= 0 && count <= MAX_COUNT && count % 1 == 0) {
        return (long) count;
      }
    }
    throw refused(field, "is not a whole number from 0 to 2^53 - 1");
  }

  private static List<String> calls(Object value) {
    if (value instanceof List<?> names && names.stream().allMatch(String.class::isInstance)) {
      return names.stream().map(String.class::cast).toList();
    }
    throw refused("calls", "is not a list of tool names");
  }

  /** A label is never shortened or repaired, or an erasure by that label would miss the step. */
  private static Map<String, String> labels(Object value) {
    if (!(value instanceof Map<?, ?> given) || given.size() > MAX_LABELS) {
      throw refused("labels", "is not an object of up to " + MAX_LABELS + " strings");
    }
    ImmutableSortedMap.Builder<String, String> labels = ImmutableSortedMap.naturalOrder();
    given.forEach(
        (key, label) -> {
          if (!(key instanceof String name)
              || !fitsALabel(name)
              || name.isEmpty()
              || name.contains("=")) {
            throw refused(
                "labels",
                "has a key that is empty, holds \"=\", or is not up to 1,024 bytes of UTF-8");
          }
          if (!(label instanceof String text) || !fitsALabel(text)) {
            throw refused(
                "labels",
                "has a value for "
                    + Printable.quote(name)
                    + " that is not a string of up to 1,024 bytes of UTF-8");
          }
          labels.put(name, text);
        });
    return labels.buildOrThrow();
  }

  private static boolean fitsALabel(String text) {
    return Unicode.isWellFormed(text) && Utf8.encodedLength(text) <= Thought.MAX_FIELD_BYTES;
  }

  private static Map<String, Object> cuts(Object value) {
    String expected =
        "is not an object that gives \"length\" and \"sha256\" for some of the step's fields";
    if (!(value instanceof Map<?, ?> given)) {
      throw refused("cut", expected);
    }
    ImmutableSortedMap.Builder<String, Object> cuts = ImmutableSortedMap.naturalOrder();
    given.forEach(
        (key, entry) -> {
          if (!(key instanceof String field && StepTexts.CUTTABLE.contains(field))
              || !(entry instanceof Map<?, ?> cut && cut.size() == 2)
              || !(cut.get("sha256") instanceof String hash && SHA256.matcher(hash).matches())) {
            throw refused("cut", expected);
          }
          cuts.put(
              field,
              ImmutableSortedMap.of("length", count("length", cut.get("length")), "sha256", hash));
        });
    return cuts.buildOrThrow();
  }

  private static InvalidInputException refused(String field, String cause) {
    return new InvalidInputException('"' + field + "\" " + cause);
  }
}
