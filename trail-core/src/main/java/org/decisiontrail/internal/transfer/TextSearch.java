package org.decisiontrail.internal.transfer;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;

/** Rules out that JSON holds a string, many times faster than parsing it would. */
final class TextSearch {
  static final int CHUNK_BYTES = 64 << 10;
  private static final int ESCAPE_LENGTH = 6;

  private final String text;
  private final byte[] plain;

  /** Where the text's lowest character is. Punctuation is rarer than letters, and sorts lower. */
  private final int anchor;

  private final boolean[] isWorthALook = new boolean[256];
  private final int overlap;
  private final byte[] buffer;
  private int length;

  private TextSearch(String text) {
    this.text = text;
    plain = text.getBytes(US_ASCII);
    anchor = text.indexOf(text.chars().min().orElseThrow());
    for (int value : new int[] {plain[anchor], '\\', 0, 0xC0, 0xC1, 0xE0}) {
      isWorthALook[value] = true;
    }
    overlap = Math.max(plain.length, ESCAPE_LENGTH);
    buffer = new byte[overlap + CHUNK_BYTES];
  }

  /**
   * Returns false only if no string of the JSON is this text, however it is spelled.
   *
   * @param text printable ASCII with no quote or backslash
   */
  static boolean mayHold(InputStream json, String text) throws IOException {
    return new TextSearch(text).search(json);
  }

  private boolean search(InputStream json) throws IOException {
    for (int kept = 0; ; kept = overlap) {
      length = kept + json.readNBytes(buffer, kept, CHUNK_BYTES);
      for (int at = nextLook(0); at < length; at = nextLook(at + 1)) {
        if (mayBeAt(at)) {
          return true;
        }
      }
      if (length < kept + CHUNK_BYTES) {
        return false;
      }
      System.arraycopy(buffer, length - overlap, buffer, 0, overlap);
    }
  }

  private int nextLook(int from) {
    for (int at = from; at < length; at++) {
      if (isWorthALook[buffer[at] & 0xFF]) {
        return at;
      }
    }
    return length;
  }

  private boolean mayBeAt(int at) {
    return switch (byteAt(at)) {
      // The parser also reads UTF-16 and UTF-32, which have zero bytes, and overlong UTF-8.
      case 0, 0xC0, 0xC1 -> true;
      case 0xE0 -> byteAt(at + 1) == 0x80 || byteAt(at + 1) == 0x81;
      case '\\' -> text.indexOf(escapedAt(at)) >= 0;
      default -> isPlainAt(at - anchor);
    };
  }

  private boolean isPlainAt(int start) {
    int end = start + plain.length;
    return start >= 0
        && end <= length
        && buffer[start] == plain[0]
        && Arrays.equals(buffer, start, end, plain, 0, plain.length);
  }

  /** Returns the character of an escape that could be part of the text, or else 0. */
  private int escapedAt(int at) {
    if (byteAt(at + 1) != 'u') {
      return byteAt(at + 1) == '/' ? '/' : 0;
    }
    int value = 0;
    for (int i = at + 2; i < at + ESCAPE_LENGTH; i++) {
      if (!HexFormat.isHexDigit(byteAt(i))) {
        return 0;
      }
      value = value << 4 | HexFormat.fromHexDigit(byteAt(i));
    }
    return value;
  }

  /** Past the chunk's end it is -1. The overlap shows the next chunk what was cut here. */
  private int byteAt(int at) {
    return at < length ? buffer[at] & 0xFF : -1;
  }
}
