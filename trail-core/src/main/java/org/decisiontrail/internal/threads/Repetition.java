package org.decisiontrail.internal.threads;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.decisiontrail.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** Runs a round now and again after each interval, until it is closed. */
public final class Repetition {
  private static final System.Logger LOG = System.getLogger("org.decisiontrail.log");
  private static final Lane ROUNDS = new Lane(Duration.ofMillis(250));

  private final ReentrantLock running = new ReentrantLock();
  private final Duration interval;
  private final Runnable round;
  private volatile Runnable cancel = () -> {};
  private volatile boolean closed;

  /** Prepares the rounds, and starts none. */
  public Repetition(Duration interval, Runnable round) {
    if (interval.isZero() || interval.isNegative()) {
      throw new InvalidInputException("the interval must be longer than zero");
    }
    this.interval = interval;
    this.round = round;
  }

  /** Starts on a scheduler or, with none, on the threads that all schedules share. */
  public void start(@Nullable ScheduledExecutorService scheduler) {
    if (scheduler == null) {
      ROUNDS.execute(this::runAndPlan);
    } else {
      Future<?> task =
          scheduler.scheduleWithFixedDelay(
              this::run, 0, TimeUnit.NANOSECONDS.convert(interval), TimeUnit.NANOSECONDS);
      cancel = () -> task.cancel(false);
    }
  }

  /** Waits for a round that is under way, and starts no more. A round may call it. */
  public void close() {
    closed = true;
    running.lock();
    try {
      cancel.run();
    } finally {
      running.unlock();
    }
  }

  /** Returns what ended a round, as a listener can take it. */
  public static RuntimeException reasonOf(Throwable failure) {
    return failure instanceof RuntimeException known ? known : new IllegalStateException(failure);
  }

  private void runAndPlan() {
    run();
    Thread.interrupted(); // A round's interrupt must not reach another schedule.
    if (!closed) {
      cancel = Threads.after(interval, () -> ROUNDS.execute(this::runAndPlan));
    }
  }

  private void run() {
    running.lock();
    try {
      if (!closed) {
        round.run();
      }
    } catch (RuntimeException | Error e) {
      // An executor would drop the schedule in silence.
      LOG.log(System.Logger.Level.ERROR, "the listener of a schedule failed", e);
    } finally {
      running.unlock();
    }
  }
}
