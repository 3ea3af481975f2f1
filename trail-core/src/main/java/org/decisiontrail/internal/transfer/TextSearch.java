package org.decisiontrail.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;

/** Rules out that JSON holds a string, many times faster than parsing it would. */
final class TextSearch {
  /** Small, since the search is only fast once it was called often enough to be compiled. */
  static final int CHUNK_BYTES = 4 << 10;

  private static final int READ_BYTES = 64 << 10;
  private static final int ESCAPE_LENGTH = 6;

  /** What starts an escape, or another encoding of ASCII. */
  private static final char[] WORTH_A_LOOK = {'\\', 0, 0xC0, 0xC1, 0xE0};

  private final String text;
  private final int overlap;
  private final byte[] buffer;
  private int length;

  private TextSearch(String text) {
    this.text = text;
    overlap = Math.max(text.length(), ESCAPE_LENGTH);
    buffer = new byte[overlap + CHUNK_BYTES];
  }

  /**
   * Returns false only if no string of the JSON is this text, however it is spelled.
   *
   * @param text printable ASCII with no quote or backslash
   */
  static boolean mayHold(InputStream json, String text) throws IOException {
    return new TextSearch(text).search(new BufferedInputStream(json, READ_BYTES));
  }

  private boolean search(InputStream json) throws IOException {
    for (int kept = 0; ; kept = overlap) {
      length = kept + json.readNBytes(buffer, kept, CHUNK_BYTES);
      if (mayBeInChunk()) {
        return true;
      }
      if (length < kept + CHUNK_BYTES) {
        return false;
      }
      System.arraycopy(buffer, length - overlap, buffer, 0, overlap);
    }
  }

  /** A string is searched with vector instructions, and an array is not. */
  private boolean mayBeInChunk() {
    String chunk = new String(buffer, 0, length, ISO_8859_1);
    for (char sign : WORTH_A_LOOK) {
      for (int at = chunk.indexOf(sign); at >= 0; at = chunk.indexOf(sign, at + 1)) {
        if (mayBeAt(at)) {
          return true;
        }
      }
    }
    return chunk.contains(text);
  }

  private boolean mayBeAt(int at) {
    return switch (byteAt(at)) {
      // The parser also reads UTF-16 and UTF-32, which have zero bytes, and overlong UTF-8.
      case 0, 0xC0, 0xC1 -> true;
      case 0xE0 -> byteAt(at + 1) == 0x80 || byteAt(at + 1) == 0x81;
      default -> text.indexOf(escapedAt(at)) >= 0;
    };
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
