package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.decisiontrail.internal.threads.Repetition;
import org.jspecify.annotations.Nullable;

/** Checkpoints that go on until this is closed. Close it before the trail. */
public final class CheckpointSchedule implements AutoCloseable {
  private final Repetition rounds;
  private final Supplier<Optional<Checkpoint>> signIfGrown;
  private final CheckpointListener listener;

  private volatile @Nullable RuntimeException failure;

  CheckpointSchedule(
      Duration interval, Supplier<Optional<Checkpoint>> signIfGrown, CheckpointListener listener) {
    this.signIfGrown = signIfGrown;
    this.listener = requireNonNull(listener, "listener");
    rounds = new Repetition(interval, this::signAndTell);
  }

  CheckpointSchedule start(@Nullable ScheduledExecutorService scheduler) {
    rounds.start(scheduler);
    return this;
  }

  /**
   * Returns why the latest round signed nothing, for a health probe. It is empty before the first
   * round ends, and again once a round succeeds, even one that found nothing new to sign. It never
   * waits, and any thread may call it.
   */
  public Optional<RuntimeException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Waits for a checkpoint that is being made, and makes no more. The listener may call it. */
  @Override
  public void close() {
    rounds.close();
  }

  private void signAndTell() {
    Optional<Checkpoint> checkpoint;
    try {
      checkpoint = signIfGrown.get();
    } catch (RuntimeException | Error e) {
      RuntimeException reason = Repetition.reasonOf(e);
      failure = reason;
      listener.failed(reason);
      return;
    }
    failure = null;
    checkpoint.ifPresent(listener::signed);
  }
}
