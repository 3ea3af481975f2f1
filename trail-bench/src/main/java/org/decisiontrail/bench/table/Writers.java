package org.decisiontrail.bench.table;

import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.decisiontrail.Thought;
import org.decisiontrail.bench.work.Workload;
import org.decisiontrail.core.Trail;

/** Threads that each append one thought after another, with no pause, until all are written. */
final class Writers {
  interface Writer {
    void append(Thought thought) throws SQLException;
  }

  private Writers() {}

  /** Runs each writer on a thread of its own, and returns the seconds of every append. */
  static double[] run(List<Writer> writers, Content content, int records)
      throws InterruptedException, ExecutionException {
    return run(writers, content.workload(), 0, records);
  }

  /** Runs them on a workload's thoughts from an index on. */
  static double[] run(List<Writer> writers, Workload workload, int first, int records)
      throws InterruptedException, ExecutionException {
    double[] latencies = new double[records];
    AtomicInteger next = new AtomicInteger();
    ExecutorService threads = Executors.newFixedThreadPool(writers.size());
    try {
      // In order of completion, so that one writer's failure cannot leave us waiting on its lock.
      var done = new ExecutorCompletionService<Writer>(threads);
      for (Writer writer : writers) {
        var unused =
            done.submit(
                () -> {
                  for (int i = next.getAndIncrement(); i < records; i = next.getAndIncrement()) {
                    Thought thought = workload.thought(first + i);
                    long start = System.nanoTime();
                    writer.append(thought);
                    latencies[i] = (System.nanoTime() - start) / 1e9;
                  }
                  return writer;
                });
      }
      for (int i = 0; i < writers.size(); i++) {
        done.take().get();
      }
    } finally {
      threads.shutdownNow();
    }
    return latencies;
  }

  static List<Writer> sharing(Trail trail, int threads) {
    return Collections.nCopies(threads, trail::append);
  }
}
