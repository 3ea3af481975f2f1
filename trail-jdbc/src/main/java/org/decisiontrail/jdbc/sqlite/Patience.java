package org.decisiontrail.jdbc.sqlite;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.decisiontrail.StorageException;
import org.decisiontrail.jdbc.sql.Errors;
import org.decisiontrail.jdbc.sql.Session;

/**
 * One time limit for all the waiting of one call on SQLite.
 *
 * <p>SQLite's own busy handler backs off to a tenth of a second, so a busy process starves the
 * others, and it cannot be interrupted. This one tries again about every millisecond.
 */
public final class Patience {
  public static final Duration LIMIT = Duration.ofSeconds(30);

  private final long deadline;
  private final Errors errors;
  private final String verb;
  private final Supplier<String> hint;

  Patience(Errors errors, String verb) {
    this(errors, verb, LIMIT, () -> "");
  }

  /** The hint ends the message of a wait that ran out. */
  Patience(Errors errors, String verb, Duration timeLeft, Supplier<String> hint) {
    Duration wait = timeLeft.isNegative() ? Duration.ZERO : timeLeft;
    deadline = System.nanoTime() + (wait.compareTo(LIMIT) < 0 ? wait : LIMIT).toNanos();
    this.errors = errors;
    this.verb = verb;
    this.hint = hint;
  }

  /** Returns the time that is left. */
  public Duration left() {
    return Duration.ofNanos(deadline - System.nanoTime());
  }

  /** Returns a limit that starts now, for a call whose own work is not to count as waiting. */
  Patience resumed(Duration left) {
    return new Patience(errors, verb, left, hint);
  }

  /** Repeats work for as long as another connection is in its way. */
  <T> T whileBusy(Session.Work<T> work) throws SQLException {
    while (true) {
      try {
        return work.run();
      } catch (SQLException e) {
        if (!SqliteErrors.isBusy(e)) {
          throw e;
        }
      }
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(200_000, 2_000_000));
      if (Thread.currentThread().isInterrupted()) {
        throw interrupted();
      }
      if (System.nanoTime() - deadline > 0) {
        throw timedOut();
      }
    }
  }

  void acquire(Lock lock) {
    try {
      if (!lock.tryLock(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        throw timedOut();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted();
    }
  }

  private StorageException interrupted() {
    return errors.refused(verb, "interrupted while waiting for its lock");
  }

  private StorageException timedOut() {
    return errors.timedOut(
        verb,
        "another transaction held its lock for as long as the call could wait ("
            + LIMIT.toSeconds()
            + " seconds at most)"
            + hint.get());
  }
}
