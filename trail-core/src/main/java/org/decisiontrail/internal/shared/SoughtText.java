package org.decisiontrail.internal.shared;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Comparator;
import java.util.Optional;
import org.decisiontrail.spi.Narrowing;

/** A literal text to look for, in its own letter case or in any. */
@SuppressWarnings("exports")
public final class SoughtText {
  private final String text;
  private final boolean anyCase;

  /** Takes a text that is not empty. */
  public SoughtText(String text, boolean anyCase) {
    this.text = anyCase ? fold(text) : text;
    this.anyCase = anyCase;
  }

  /** Returns where the text first stands in another, or -1. */
  public int indexIn(String other) {
    return (anyCase ? fold(other) : other).indexOf(text);
  }

  /** Returns the longest part that stands the same in plain content and within a JSON string. */
  public Optional<Narrowing.Fragment> fragment() {
    CharMatcher unusable =
        CharMatcher.forPredicate(c -> Jcs.escape(c) != null || (anyCase && c >= Ascii.DEL));
    return Splitter.on(unusable)
        .omitEmptyStrings()
        .splitToStream(text)
        .max(Comparator.comparingInt(String::length))
        .map(part -> new Narrowing.Fragment(part, anyCase));
  }

  /**
   * Keeps each index. No other character becomes an ASCII one, as the Kelvin sign would, so a
   * database that knows only ASCII's letter case drops no match.
   */
  private static String fold(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    text.codePoints()
        .forEach(
            c -> {
              int lower = Character.toLowerCase(Character.toUpperCase(c));
              folded.appendCodePoint(c > Ascii.MAX && lower <= Ascii.MAX ? c : lower);
            });
    return folded.toString();
  }
}
