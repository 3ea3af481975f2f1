package org.decisiontrail.bench.table;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.decisiontrail.Query;
import org.decisiontrail.StorageException;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.bench.work.Child;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.bench.work.Workload;
import org.decisiontrail.core.TimeOrderedIds;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailReader;
import org.decisiontrail.jdbc.SqliteStore;

/**
 * A JVM with a small heap that calls {@code appendAsync} with no pause, whatever the answers are.
 */
public final class Flood {
  private static final int MEBIBYTES = 128;

  /** The indexes of the thoughts whose futures completed. */
  private final BitSet acknowledged = new BitSet();

  private int offered;
  private int refused;

  private Flood() {}

  /** Takes a new file and the seconds. Prints the seconds until it had drained, then the counts. */
  public static void main(String[] args) {
    Path file = Path.of(args[0]);
    Flood flood = new Flood();
    long start = System.nanoTime();
    flood.pour(file, Long.parseLong(args[1]));
    System.out.println((System.nanoTime() - start) / 1e9);
    System.out.println(flood.requireExactlyTheAcknowledged(file));
    System.out.println(flood.refused);
  }

  static void run(Run run) throws Exception {
    int seconds = run.sizes.floodSeconds();
    String work = "`appendAsync` flooded for " + seconds + " s, losing nothing";
    try (Scratch scratch = new Scratch(run.data)) {
      Child child =
          Child.java(
              List.of("-Xmx" + MEBIBYTES + "m", "-XX:+ExitOnOutOfMemoryError"),
              Flood.class,
              List.of(scratch.newFile().toString(), Integer.toString(seconds)));
      if (child.status() == VerifyProcess.OUT_OF_MEMORY) {
        run.table.addHeap(work, MEBIBYTES, Optional.empty());
        run.outOfMemory(work);
        return;
      }
      List<Double> numbers = child.numbers();
      run.table.addHeap(work, MEBIBYTES, Optional.of(numbers.get(0)));
      run.table.note(
          "The flood is one thread, run once in a new JVM on a new file, with time-ordered ids. "
              + Sizes.count(numbers.get(1).longValue())
              + " futures completed, and each of their records is stored; "
              + Sizes.count(numbers.get(2).longValue())
              + " calls were refused at once, and none of theirs is.");
    }
  }

  private void pour(Path file, long seconds) {
    Workload workload = Content.SHORT.workload();
    // Futures complete in no promised order, so the end waits for a count and not for the last.
    Semaphore answered = new Semaphore(0);
    try (Trail trail =
        Trail.builder(SqliteStore.openOrCreate(file)).idSource(TimeOrderedIds.create()).build()) {
      long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
      while (System.nanoTime() - deadline < 0) {
        int index = offered++;
        CompletableFuture<ThoughtRecord> future = trail.appendAsync(workload.thought(index));
        if (future.isCompletedExceptionally()) {
          Expect.that(
              future.handle((record, failure) -> isRefusal(failure)).join(),
              "an append failed, and not for a full queue");
          refused++;
        } else {
          var unused =
              future
                  .thenRun(() -> acknowledge(index))
                  .whenComplete((done, failure) -> answered.release());
        }
      }
    }
    Expect.that(
        Uninterruptibles.tryAcquireUninterruptibly(
            answered, offered - refused, 1, TimeUnit.MINUTES),
        "a future never completed");
  }

  private static boolean isRefusal(Throwable failure) {
    return failure instanceof StorageException storage
        && !storage.isOutcomeUnknown()
        && storage.getCause() instanceof RejectedExecutionException;
  }

  private synchronized void acknowledge(int index) {
    acknowledged.set(index);
  }

  /** Returns how many records the file holds. */
  private synchronized int requireExactlyTheAcknowledged(Path file) {
    int accepted = offered - refused;
    Expect.records(acknowledged.cardinality(), accepted);
    BitSet stored = new BitSet();
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(file))) {
      reader.forEach(Query.all(), record -> stored.set(Workload.indexOf(record)));
      Expect.that(stored.equals(acknowledged), "the stored records are not the acknowledged ones");
      Expect.intact(reader.verify(), accepted);
    }
    return accepted;
  }
}
