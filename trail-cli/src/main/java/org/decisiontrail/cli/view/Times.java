package org.decisiontrail.cli.view;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.internal.shared.Printable;

/** Times and durations as people type them. What is ambiguous is refused, never guessed. */
public final class Times {
  public static final String HELP =
      "TIME is an ISO date (UTC), an ISO time with an offset, or an age such as 180d or 12h.";

  private static final Pattern AGE = Pattern.compile("([0-9]{1,9}) ?([A-Za-z]{1,2})");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of(
          "ms", ChronoUnit.MILLIS,
          "s", ChronoUnit.SECONDS,
          "m", ChronoUnit.MINUTES,
          "h", ChronoUnit.HOURS,
          "d", ChronoUnit.DAYS,
          "w", ChronoUnit.WEEKS);
  private static final DateTimeFormatter WITH_OFFSET =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[ ]")
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Times() {}

  public static Instant time(String typed, Instant now) {
    String text = typed.strip();
    if (AGE.matcher(text).matches()) {
      return now.minus(duration(text));
    }
    try {
      return text.length() <= "2026-04-17".length()
          ? LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant()
          : OffsetDateTime.parse(text.replaceFirst("^(.{10}) ", "$1T"), WITH_OFFSET).toInstant();
    } catch (DateTimeException e) {
      throw new InvalidInputException(
          Printable.quote(text)
              + (text.matches("\\d{4}-\\d\\d-\\d\\d[Tt ][0-9:.]+")
                  ? " has no offset; add Z for UTC, or one such as +02:00"
                  : " is no time; expected a date (2026-04-17), a time with an offset"
                      + " (2026-04-17T09:30:00Z) or an age (180d)"));
    }
  }

  /** Returns a time that was worked out from an age, no finer than records are stamped. */
  public static String show(Instant time) {
    return time.truncatedTo(ChronoUnit.MILLIS).toString();
  }

  /** Returns how far a time is from now, as in "6 minutes ago". */
  public static String distance(Instant time, Instant now) {
    Duration span = Duration.between(time, now).abs();
    String amount =
        span.toDays() > 1
            ? Words.count(span.toDays(), "day")
            : span.toHours() > 1
                ? Words.count(span.toHours(), "hour")
                : span.toMinutes() > 0
                    ? Words.count(span.toMinutes(), "minute")
                    : Words.count(span.toSeconds(), "second");
    return amount + (time.isAfter(now) ? " from now" : " ago");
  }

  public static Duration duration(String typed) {
    Matcher age = AGE.matcher(typed.strip());
    // A capital M is months to many people.
    ChronoUnit unit =
        age.matches() && !age.group(2).equals("M")
            ? UNITS.get(age.group(2).toLowerCase(Locale.ROOT))
            : null;
    if (unit == null) {
      throw new InvalidInputException(
          Printable.quote(typed)
              + " is no duration; expected a whole number and ms, s, m (minutes), h, d or w");
    }
    return unit.getDuration().multipliedBy(Long.parseLong(age.group(1)));
  }
}
