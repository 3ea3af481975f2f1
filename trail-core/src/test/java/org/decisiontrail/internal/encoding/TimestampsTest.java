package org.decisiontrail.internal.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;

class TimestampsTest {
  @Property(seed = "7", tries = 2000)
  void theFastPathReadsWhatTheJdkDoes(
      @ForAll @IntRange(max = 23) int at,
      @ForAll @IntRange(min = 32, max = 122) int character,
      @ForAll @IntRange(max = 60) int day) {
    StringBuilder text = new StringBuilder("2024-02-%02dT23:59:59.999Z".formatted(day));
    text.setCharAt(at, (char) character);
    Instant expected;
    try {
      expected = OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeException e) {
      expected = null;
    }

    assertThat(
            Timestamps.read(
                Row.builder(0).set(Column.TIMESTAMP, text.toString().getBytes(UTF_8)).build()))
        .isEqualTo(expected);
  }
}
