package org.decisiontrail.internal.shared;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import org.decisiontrail.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** Conversions that refuse what Java's own would silently replace. */
public final class Unicode {
  private Unicode() {}

  /** Returns the UTF-8 of a text, or null if it has an unpaired surrogate and so has none. */
  @SuppressWarnings("exports")
  public static byte @Nullable [] utf8(String text) {
    return isWellFormed(text) ? text.getBytes(UTF_8) : null;
  }

  /** Returns whether every surrogate in a text is one of a pair. */
  public static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return text.codePoints().noneMatch(Unicode::isSurrogate);
      }
    }
    return true;
  }

  /** Returns the text of UTF-8 bytes; {@code what} names them if they are refused. */
  public static String decode(byte[] bytes, String what) {
    if (!Utf8.isWellFormed(bytes)) {
      throw new InvalidInputException(what + " is not UTF-8");
    }
    return new String(bytes, UTF_8);
  }

  private static boolean isSurrogate(int codePoint) {
    return Character.getType(codePoint) == Character.SURROGATE;
  }
}
