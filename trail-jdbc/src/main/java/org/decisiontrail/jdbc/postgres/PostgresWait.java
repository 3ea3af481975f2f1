package org.decisiontrail.jdbc.postgres;

import java.time.Duration;

/** What is left of one call's time limit. */
public final class PostgresWait {
  private final Duration limit;
  private final long deadline;

  PostgresWait(Duration limit, Duration timeLeft) {
    this.limit = limit;
    Duration left = timeLeft.compareTo(limit) > 0 ? limit : timeLeft;
    deadline = System.nanoTime() + (left.isNegative() ? 0 : left.toNanos());
  }

  /** Returns the time left, but enough to get what nobody else holds. */
  public Duration left(Duration atLeast) {
    Duration left = Duration.ofNanos(deadline - System.nanoTime());
    return left.compareTo(atLeast) < 0 ? atLeast : left;
  }

  boolean isOver() {
    return System.nanoTime() - deadline >= 0;
  }

  String describe() {
    return "the limit is " + limit.toMillis() + " ms";
  }
}
