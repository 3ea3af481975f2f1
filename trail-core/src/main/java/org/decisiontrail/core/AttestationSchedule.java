package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.decisiontrail.internal.threads.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * Rounds of attestation that go on until this is closed. Close it before the trail. Its methods for
 * a health probe never wait, and any thread may call them.
 */
public final class AttestationSchedule implements AutoCloseable {
  private final Supplier<AttestationRound> attest;
  private final AttestationListener listener;
  private final Repetition rounds;
  private volatile @Nullable AttestationRound last;
  private volatile @Nullable RuntimeException failure;

  AttestationSchedule(
      Duration interval, Supplier<AttestationRound> attest, AttestationListener listener) {
    this.attest = attest;
    this.listener = requireNonNull(listener, "listener");
    rounds = new Repetition(interval, this::attestAndTell);
  }

  AttestationSchedule start() {
    rounds.start(null);
    return this;
  }

  /** Returns the newest round that was held; nothing before the first. */
  public Optional<AttestationRound> lastRound() {
    return Optional.ofNullable(last);
  }

  /** Returns why the latest round could not be held, if it could not. */
  public Optional<RuntimeException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Waits for a round that is under way, and starts no more. The listener may call it. */
  @Override
  public void close() {
    rounds.close();
  }

  private void attestAndTell() {
    AttestationRound round;
    try {
      round = attest.get();
    } catch (RuntimeException | Error e) {
      RuntimeException reason = Repetition.reasonOf(e);
      failure = reason;
      listener.failed(reason);
      return;
    }
    last = round;
    failure = null;
    listener.finished(round);
  }
}
