package org.decisiontrail.internal.write;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.StorageException;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.TrailObserver;
import org.decisiontrail.internal.threads.Lane;
import org.decisiontrail.internal.threads.Threads;

/**
 * Appends that hold up no caller. A shared thread leads for them, and another gives the results.
 */
public final class AsyncAppends {
  private final GroupCommit commits;
  private final WritePath store;
  private final long maxBytes;
  private final Lane results = new Lane(Duration.ofMillis(50));
  private int calls;
  private long bytes;
  private volatile boolean used;

  /** Takes the bound on what may be queued. */
  public AsyncAppends(GroupCommit commits, WritePath store, long maxBytes) {
    this.commits = commits;
    this.store = store;
    this.maxBytes = maxBytes;
  }

  /** Queues one batch, and returns the future of its records in the caller's shape. */
  public <T> CompletableFuture<T> append(
      Supplier<List<Draft>> drafts, Function<List<ThoughtRecord>, T> shape) {
    try {
      store.requireNotBusy();
      if (!store.ownsCommit()) {
        throw new InvalidInputException(
            "cannot append asynchronously within the caller's transaction; use append");
      }
      Pending<T> pending = new Pending<>(drafts.get(), shape);
      reserve(pending.request);
      try {
        commits.queue().add(pending.request);
      } catch (StorageException closed) {
        release(pending.request);
        throw closed;
      }
      return pending;
    } catch (RuntimeException e) {
      store.tell(observer -> observer.failed(e));
      return CompletableFuture.failedFuture(e);
    }
  }

  /**
   * Waits until the futures of all finished requests are complete, but not for a stuck callback.
   */
  public void awaitResults() {
    if (used) {
      CountDownLatch reached = new CountDownLatch(1);
      results.execute(reached::countDown);
      var unused = Uninterruptibles.awaitUninterruptibly(reached, store.waitLimit());
    }
  }

  private void reserve(Request request) {
    used = true;
    synchronized (this) {
      // An empty queue takes any size, or a large record could never be appended.
      if (calls > 0 && request.bytes > maxBytes - bytes) {
        throw StorageException.nothingWritten(
            "the queue of asynchronous appends is full (its bound is "
                + maxBytes
                + " bytes); nothing was written",
            new RejectedExecutionException());
      }
      calls++;
      bytes += request.bytes;
    }
    store.tell(this::showQueue);
  }

  /** Comes with the result and not with the commit, so that slow callbacks cannot fill the heap. */
  private void release(Request request) {
    synchronized (this) {
      calls--;
      bytes -= request.bytes;
    }
    store.tell(this::showQueue);
  }

  private void showQueue(TrailObserver observer) {
    int shownCalls;
    long shownBytes;
    synchronized (this) {
      shownCalls = calls;
      shownBytes = bytes;
    }
    observer.queued(shownCalls, shownBytes);
  }

  private final class Pending<T> extends CompletableFuture<T> {
    final Request request;
    private final Function<List<ThoughtRecord>, T> shape;

    Pending(List<Draft> drafts, Function<List<ThoughtRecord>, T> shape) {
      this.shape = shape;
      request = new Request(drafts, store.waitLimit(), this::changed);
    }

    /** Succeeds only if the batch is then certain never to be written. */
    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
      if (!commits.queue().withdraw(request)) {
        return isCancelled();
      }
      release(request);
      return super.cancel(false);
    }

    private void changed(Request changed) {
      if (changed.state() == Request.State.LEADING) {
        Threads.start(this::lead);
      } else if (changed.state() == Request.State.DONE) {
        results.execute(this::finish);
      }
    }

    private void lead() {
      try {
        commits.lead(request);
      } catch (RuntimeException e) {
        // The request has its failure too, and its future gets that.
      }
    }

    private void finish() {
      release(request);
      RuntimeException failure = request.failure;
      if (failure == null) {
        complete(shape.apply(request.records));
      } else {
        store.tell(observer -> observer.failed(failure));
        completeExceptionally(failure);
      }
    }
  }
}
