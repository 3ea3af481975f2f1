package org.decisiontrail.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ReadAheadTest {
  @Test
  void aFailureComesAfterEveryStepBeforeIt() {
    List<Integer> taken = new ArrayList<>();
    IOException failure = new IOException("cut off");
    ReadAhead.Reading reading =
        steps -> {
          IntStream.range(0, 10_000).forEach(i -> steps.add(() -> taken.add(i), 1000));
          throw failure;
        };

    assertThatThrownBy(() -> ReadAhead.run(reading)).isSameAs(failure);
    assertThat(taken).isEqualTo(IntStream.range(0, 10_000).boxed().toList());
  }

  @Test
  void aFailureBeyondWhereTheCallerStoppedIsNotSeen() throws IOException {
    AtomicInteger taken = new AtomicInteger();
    ReadAhead.run(
        steps -> {
          steps.add(() -> taken.incrementAndGet() < 0, 1);
          steps.add(() -> taken.incrementAndGet() < 0, 1);
          throw new IOException("cut off");
        });
    assertThat(taken).hasValue(1);
  }

  @Test
  void aStepThatThrowsEndsTheReadingWhichWaitsBehindALargeRow() {
    AtomicInteger read = new AtomicInteger();
    AtomicBoolean ended = new AtomicBoolean();
    ReadAhead.Reading endless =
        steps -> {
          do {
            read.incrementAndGet();
          } while (steps.add(ReadAheadTest::refuse, 16 << 20));
          ended.set(true);
        };

    assertThatThrownBy(() -> ReadAhead.run(endless)).hasMessage("refused");
    assertThat(ended).isTrue();
    assertThat(read).hasValue(1);
  }

  private static boolean refuse() {
    throw new IllegalStateException("refused");
  }
}
