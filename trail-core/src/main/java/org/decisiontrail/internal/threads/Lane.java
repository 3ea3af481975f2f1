package org.decisiontrail.internal.threads;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in turn on one shared thread, and takes another only while the tasks are held up. So
 * many quick tasks cost one thread, and one that blocks does not stop the rest.
 */
public final class Lane implements Executor {
  private static final int MAX_WORKERS = 64;

  private final Duration patience;
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private int workers;
  private long begun;
  private boolean watched;

  /** Takes how long no task may begin before another thread is added. */
  public Lane(Duration patience) {
    this.patience = patience;
  }

  /** Adds a task, which must not throw. */
  @Override
  public synchronized void execute(Runnable task) {
    tasks.add(task);
    if (workers == 0) {
      addWorker();
    } else {
      watch();
    }
  }

  private synchronized void addWorker() {
    Threads.start(
        () -> {
          for (Runnable task = next(); task != null; task = next()) {
            task.run();
          }
        });
    workers++;
  }

  private synchronized @Nullable Runnable next() {
    Runnable task = tasks.poll();
    if (task == null) {
      workers--;
    } else {
      begun++;
    }
    return task;
  }

  private synchronized void watch() {
    if (!watched) {
      watched = true;
      long before = begun;
      Threads.after(patience, () -> check(before));
    }
  }

  private synchronized void check(long begunBefore) {
    watched = false;
    if (!tasks.isEmpty()) {
      watch();
      if (begun == begunBefore && workers < MAX_WORKERS) {
        addWorker();
      }
    }
  }
}
