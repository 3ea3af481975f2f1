package org.decisiontrail.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TimeOrderedIdsTest {
  /** The time of the example in RFC 9562, appendix A.6. */
  private Instant now = Instant.parse("2022-02-22T19:22:22Z");

  private final TimeOrderedIds ids =
      new TimeOrderedIds(((InstantSource) () -> now).withZone(ZoneOffset.UTC));

  @Test
  void anIdShowsItsTimeAndVersion() {
    assertThat(ids.get()).matches("017f22e2-79b0-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}");
  }

  @Test
  void idsAscendWhileTheClockStandsOrStepsBack() {
    List<String> made = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      now = i == 5000 ? now.minusSeconds(60) : now;
      made.add(ids.get());
    }

    assertThat(made)
        .isSorted()
        .doesNotHaveDuplicates()
        .allMatch(id -> UUID.fromString(id).version() == 7);
  }
}
