package org.decisiontrail.jdbc.postgres;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Times the waits that JDBC cannot limit. Its thread ends when there is nothing to time. */
final class PostgresTimer {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, PostgresTimer::daemon);

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(5, TimeUnit.SECONDS);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private PostgresTimer() {}

  /** Runs a task once. It must not block. */
  static Future<?> after(Duration delay, Runnable task) {
    return TIMER.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Runs a task again and again, each time on a thread of its own, so it may block. */
  static Future<?> every(Duration period, Runnable task) {
    long nanos = period.toNanos();
    return TIMER.scheduleWithFixedDelay(
        () -> daemon(task).start(), nanos, nanos, TimeUnit.NANOSECONDS);
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(null, task, "trail-postgres-timer", 0, false);
    thread.setDaemon(true);
    return thread;
  }
}
