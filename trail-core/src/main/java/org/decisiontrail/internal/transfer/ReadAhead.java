package org.decisiontrail.internal.transfer;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.decisiontrail.internal.threads.Threads;

/**
 * Reads on a second thread while the caller's thread acts on what was read. The caller sees what it
 * would see alone: each step in order, and a failure only after the steps before it.
 */
final class ReadAhead {
  private static final int BATCH_BYTES = 256 << 10;
  private static final int AHEAD_BYTES = 2 << 20;

  /** Takes a step that holds some bytes. Both return whether to go on. */
  interface Steps {
    boolean add(BooleanSupplier step, int bytes);
  }

  interface Reading {
    void into(Steps steps) throws IOException;
  }

  private record Batch(List<BooleanSupplier> steps, int bytes, boolean last) {}

  private final BlockingQueue<Batch> batches = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(AHEAD_BYTES);
  private final CompletableFuture<List<Throwable>> failures = new CompletableFuture<>();
  private volatile boolean stopped;
  private List<BooleanSupplier> filling = new ArrayList<>();
  private int filledBytes;

  private ReadAhead() {}

  /** Returns once the reading has ended. */
  static void run(Reading reading) throws IOException {
    ReadAhead ahead = new ReadAhead();
    Threads.start(() -> ahead.read(reading));
    try {
      ahead.takeSteps();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      // Not by an interrupt, which would close the file under the other scans.
      ahead.stopped = true;
      ahead.room.release(Integer.MAX_VALUE / 2);
      ahead.failures.join();
    }
  }

  private void takeSteps() throws IOException, InterruptedException {
    for (boolean more = true; more; ) {
      Batch batch = batches.take();
      for (BooleanSupplier step : batch.steps()) {
        if (!step.getAsBoolean()) {
          return;
        }
      }
      more = !batch.last();
      batch.steps().clear();
      room.release(batch.bytes());
    }
    for (Throwable failure : failures.join()) {
      Throwables.throwIfUnchecked(failure);
      throw (IOException) failure;
    }
  }

  private void read(Reading reading) {
    List<Throwable> failed = new ArrayList<>(1);
    try {
      reading.into(this::add);
    } catch (IOException | RuntimeException | Error e) {
      failed.add(e);
    } finally {
      failures.complete(failed);
      batches.add(new Batch(filling, 0, true));
    }
  }

  private boolean add(BooleanSupplier step, int bytes) {
    filling.add(step);
    filledBytes += bytes;
    if (filledBytes >= BATCH_BYTES) {
      List<BooleanSupplier> full = filling;
      filling = new ArrayList<>(full.size());
      batches.add(new Batch(full, filledBytes, false));
      // Paid afterwards, so that nothing is read while a large row waits.
      if (!stopped) {
        room.acquireUninterruptibly(filledBytes);
      }
      filledBytes = 0;
    }
    return !stopped;
  }
}
