package org.decisiontrail.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.decisiontrail.testing.Fixtures.KEY;
import static org.decisiontrail.testing.Fixtures.storeOf;
import static org.decisiontrail.testing.Fixtures.thought;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.decisiontrail.ConflictException;
import org.decisiontrail.TrailObserver;
import org.decisiontrail.VerificationResult;
import org.decisiontrail.testing.MemoryAnchor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ObserverTest implements TrailObserver {
  private final List<String> heard = new CopyOnWriteArrayList<>();
  private Runnable mischief = () -> {};
  private final Trail trail = Trail.builder(InMemoryStore.create()).observer(this).build();

  @Override
  public void committed(long records, long bytes, Duration time) {
    hear("committed " + records + " of " + bytes + (time.isNegative() ? " in no time" : ""));
  }

  @Override
  public void failed(RuntimeException failure) {
    hear(failure.getClass().getSimpleName());
  }

  @Override
  public void queued(int calls, long bytes) {
    hear("queued " + calls + (bytes > 0 ? " with bytes" : ""));
  }

  private void hear(String news) {
    heard.add(news);
    mischief.run();
  }

  private void useAndCheck() {
    trail.importFrom(storeOf(3, 1));
    trail.appendAll(List.of(thought("t", "é").build(), thought("t", "abc").build()));
    assertThatThrownBy(() -> trail.append(thought("t", "x").id("r0").build()))
        .isInstanceOf(ConflictException.class);
    trail.appendAsync(thought("t", "a").build()).join();

    assertThat(heard)
        .containsExactly(
            "committed 3 of 18",
            "committed 2 of 5",
            "ConflictException",
            "queued 1 with bytes",
            "committed 1 of 1",
            "queued 0");
    assertThat(trail.verify().chains()).isEqualTo(VerificationResult.of(6, 0, null));
  }

  @Test
  void hearsOfCommitsFailuresAndTheQueue() {
    useAndCheck();
  }

  @Test
  void oneThatThrowsHarmsNothing() {
    mischief =
        () -> {
          throw new AssertionError("thrown by the test");
        };
    useAndCheck();
  }

  @Test
  void oneThatAppendsHarmsNothing() {
    mischief =
        () -> {
          var unused = trail.appendAsync(thought("observer", "a").build());
          trail.append(thought("observer", "b").build());
        };
    useAndCheck();
  }

  @Test
  void checkpointsAndTaskProofsTellTheirProgress() {
    List<Long> counts = new ArrayList<>();
    TrailLog log = Trail.on(storeOf(5000, 500)).log().progress(counts::add);

    log.proveTask("t0", log.firstCheckpoint(KEY, new MemoryAnchor()), KEY);

    assertThat(counts).containsExactly(4096L, 4096L);
  }
}
