package org.decisiontrail.internal.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.hash.Hashing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.decisiontrail.Thought;

/** Repairs and shortens a step's texts so that any step can be stored, and marks each change. */
final class StepTexts {
  /** Every field that holds text, but for the labels. */
  static final List<String> CUTTABLE =
      List.of(
          "text",
          "reasoning",
          "arguments",
          "role",
          "model",
          "finish",
          "tool",
          "call_id",
          "trace_id",
          "span_id",
          "calls");

  /** Even if every character of a step is escaped, long texts of this length leave it room. */
  private static final int SURELY_FITS = 1 << 20;

  /** Room for the salt, and for the marks of the long texts. */
  private static final int RESERVE = 512;

  private static final int SALT_FIELD_BYTES = "\"salt\":\"\",".length() + 2 * StepForm.SALT_BYTES;

  private final Map<String, Object> fields;

  private StepTexts(Map<String, Object> fields) {
    this.fields = fields;
  }

  /** Changes checked fields in place. Doing it twice changes nothing more. */
  static void fit(Map<String, Object> fields, int maxTextBytes) {
    StepTexts texts = new StepTexts(fields);
    for (String field : CUTTABLE) {
      Object value = fields.get(field);
      if (value instanceof String text) {
        boolean isLong = StepFields.LONG_TEXTS.contains(field);
        texts.replace(field, text, excerpt(text, isLong ? maxTextBytes : Thought.MAX_FIELD_BYTES));
      } else if (value instanceof List<?> calls) {
        texts.fitCalls(calls.stream().map(String::valueOf).toList());
      }
    }
    texts.shareTheRoom();
  }

  private static String excerpt(String text, int maxBytes) {
    boolean fits = text.length() <= maxBytes / 3 && Unicode.isWellFormed(text);
    return fits ? text : Thought.excerpt(text, maxBytes);
  }

  private void fitCalls(List<String> calls) {
    List<String> kept =
        calls.stream()
            .limit(StepFields.MAX_CALLS)
            .map(name -> excerpt(name, Thought.MAX_FIELD_BYTES))
            .toList();
    if (!kept.equals(calls)) {
      fields.put("calls", kept);
      mark("calls", String.join("\n", calls));
    }
  }

  /** Escapes can make a text six times as long, and a reply has two texts. */
  private void shareTheRoom() {
    List<String> present =
        StepFields.LONG_TEXTS.stream()
            .filter(fields::containsKey)
            .sorted(
                Comparator.comparingInt((String field) -> text(field).length())
                    .thenComparing(Comparator.naturalOrder()))
            .toList();
    if (present.stream().mapToLong(field -> text(field).length()).sum() <= SURELY_FITS) {
      return;
    }
    Map<String, Object> rest = new TreeMap<>(fields);
    present.forEach(field -> rest.put(field, ""));
    long room = (long) Thought.MAX_CONTENT_BYTES - Utf8.encodedLength(Jcs.write(rest));
    if (present.stream().mapToLong(field -> escapedBytes(text(field))).sum()
        <= room - SALT_FIELD_BYTES) {
      return;
    }
    room -= RESERVE;
    for (int i = 0; i < present.size(); i++) {
      String field = present.get(i);
      replace(field, text(field), start(text(field), room / (present.size() - i)));
      room -= escapedBytes(text(field));
    }
  }

  private String text(String field) {
    return String.valueOf(fields.get(field));
  }

  private static String start(String text, long escapedBytes) {
    int end = 0;
    for (long left = escapedBytes; end < text.length(); end = text.offsetByCodePoints(end, 1)) {
      left -= escapedBytes(text.codePointAt(end));
      if (left < 0) {
        break;
      }
    }
    return text.substring(0, end);
  }

  private static long escapedBytes(String text) {
    return text.codePoints().mapToLong(StepTexts::escapedBytes).sum();
  }

  private static int escapedBytes(int codePoint) {
    if (codePoint >= 0x80) {
      return codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
    }
    String escape = Jcs.escape((char) codePoint);
    return escape == null ? 1 : escape.length();
  }

  private void replace(String field, String original, String kept) {
    if (!kept.equals(original)) {
      fields.put(field, kept);
      mark(field, original);
    }
  }

  /** An earlier mark stays, since it describes the text as it first was. */
  private void mark(String field, String original) {
    Map<String, Object> cuts = new TreeMap<>();
    if (fields.get("cut") instanceof Map<?, ?> earlier) {
      earlier.forEach((name, cut) -> cuts.put((String) name, cut));
    }
    cuts.computeIfAbsent(
        field,
        unused -> {
          byte[] bytes = original.getBytes(UTF_8);
          return ImmutableSortedMap.of(
              "length",
              (long) bytes.length,
              "sha256",
              Hashing.sha256().hashBytes(bytes).toString());
        });
    fields.put("cut", ImmutableSortedMap.copyOf(cuts));
  }
}
