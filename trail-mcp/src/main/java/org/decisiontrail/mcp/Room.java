package org.decisiontrail.mcp;

import java.util.function.Function;

/** The bytes of a reply's line that are left for both copies of a result's JSON. */
record Room(long bytes) {
  static final Room UNBOUNDED = new Room(Long.MAX_VALUE);

  /** Holds the list of tools, and a record whose id is as long as an id can be. */
  static final int LEAST_REPLY = 8192;

  /** What is set aside for a request's id, which a tool is not told. */
  static final int ID_BYTES = 256;

  /** The JSON-RPC and result objects around the two copies, and the line feed. */
  private static final int ENVELOPE_BYTES = 160;

  /** Returns the room in a line of at most so many bytes. */
  static Room inLine(long lineBytes) {
    return new Room(lineBytes - ENVELOPE_BYTES - ID_BYTES);
  }

  boolean isBounded() {
    return bytes != Long.MAX_VALUE;
  }

  boolean holds(Object json) {
    return !isBounded() || JsonCopies.size(json) <= bytes;
  }

  Room less(long taken) {
    return isBounded() ? new Room(bytes - taken) : this;
  }

  /** Returns the room beside a value that is in an array, and has a comma in each copy. */
  Room beside(Object json) {
    return less(JsonCopies.size(json) + 2);
  }

  /** Returns the form of the longest start of a text that fits, or else that of no text. */
  <T> T withStartOf(String text, Function<String, T> form) {
    int fits = 0;
    int most = (int) Math.min(text.length(), bytes / 2);
    while (fits < most) {
      int middle = (fits + most + 1) >>> 1;
      if (holds(form.apply(start(text, middle)))) {
        fits = middle;
      } else {
        most = middle - 1;
      }
    }
    return form.apply(start(text, fits));
  }

  /** Returns a message, cut and marked if it does not fit. */
  String message(String text) {
    return holds(text) ? text : withStartOf(text, start -> start + "…");
  }

  private static String start(String text, int length) {
    boolean splitsPair = length > 0 && Character.isHighSurrogate(text.charAt(length - 1));
    return text.substring(0, splitsPair ? length - 1 : length);
  }
}
