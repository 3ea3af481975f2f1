package org.decisiontrail.internal.threads;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The shared pools. Their threads end when idle, so nothing has to shut them down. */
public final class Threads {
  private static final long IDLE_SECONDS = 5;

  private static final Executor WORKERS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          named("decision-trail-worker"));

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, named("decision-trail-timer"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
    TIMER.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    TIMER.allowCoreThreadTimeOut(true);
  }

  private Threads() {}

  /** Runs a task at once, on a thread that has nothing else to do. */
  public static void start(Runnable task) {
    WORKERS.execute(task);
  }

  /** Runs a task that never blocks after a delay, and returns what cancels it. */
  public static Runnable after(Duration delay, Runnable task) {
    Future<?> planned =
        TIMER.schedule(task, TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    return () -> planned.cancel(false);
  }

  private static ThreadFactory named(String name) {
    return work -> {
      // A shared thread must not keep the thread-locals of whoever happened to start it.
      Thread thread = new Thread(null, work, name, 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }
}
