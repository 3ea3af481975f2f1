package org.decisiontrail.internal.write;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.decisiontrail.ConflictException;
import org.decisiontrail.DamageException;
import org.decisiontrail.StorageException;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.TrailException;
import org.jspecify.annotations.Nullable;

/**
 * Lets concurrent appends share one commit, with no thread or timer of its own.
 *
 * <p>One caller at a time leads: it takes the lock, writes every batch that is waiting by then, its
 * own among them, and hands the lead to the first that arrived meanwhile.
 */
public final class GroupCommit {
  private enum State {
    WAITING,
    LEADING,
    BEING_WRITTEN,
    DONE
  }

  private static final class Request {
    final List<Draft> drafts;
    final long deadline;
    final Thread caller = Thread.currentThread();
    volatile State state = State.WAITING;

    // Published by the write to state.
    List<ThoughtRecord> records = List.of();
    @Nullable RuntimeException failure;

    /** The caller's interrupt, held back so that it cannot fail a shared commit. */
    boolean interrupted;

    Request(List<Draft> drafts, Duration limit) {
      this.drafts = drafts;
      deadline = System.nanoTime() + TimeUnit.NANOSECONDS.convert(limit);
    }

    long nanosLeft() {
      return Math.max(0, deadline - System.nanoTime());
    }
  }

  /** Rolls back, since even an empty commit would create a trail that awaits its first write. */
  private static final class AllRefused extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final CheckedStore store;
  private final Clock clock;
  private final Deque<Request> waiting = new ArrayDeque<>();
  private boolean led;
  private boolean closed;

  /** Creates the queue of a store. */
  public GroupCommit(CheckedStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Appends one batch, all or nothing, and returns once it is durable. */
  public List<ThoughtRecord> append(List<Draft> drafts) {
    store.requireNotBusy();
    Request request = new Request(drafts, store.waitLimit());
    request.interrupted = Thread.interrupted();
    try {
      if (store.ownsCommit()) {
        enqueue(request);
        awaitTurn(request);
        if (request.state == State.LEADING) {
          lead(request);
        }
      } else {
        requireOpen();
        write(request, () -> List.of(request));
      }
    } finally {
      if (request.interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    if (request.failure != null) {
      throw request.failure;
    }
    return request.records;
  }

  /** Refuses new appends, and waits for those that were already accepted. */
  public synchronized void close() {
    store.requireNotBusy();
    closed = true;
    boolean interrupted = false;
    while (led) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw StorageException.nothingWritten("the trail is closed; nothing was written", null);
    }
  }

  private synchronized void enqueue(Request request) {
    requireOpen();
    waiting.add(request);
    if (!led) {
      led = true;
      request.state = State.LEADING;
    }
  }

  private void awaitTurn(Request request) {
    for (State state = request.state;
        state != State.LEADING && state != State.DONE;
        state = request.state) {
      if (state == State.BEING_WRITTEN) {
        LockSupport.park(this);
      } else {
        LockSupport.parkNanos(this, request.nanosLeft());
      }
      if (Thread.interrupted()) {
        request.interrupted = true;
        withdraw(request, "interrupted while waiting to append");
      } else if (request.nanosLeft() == 0) {
        withdraw(
            request,
            "gave up waiting for the trail's lock, which another write holds (the limit is "
                + store.waitLimit().toMillis()
                + " ms)");
      }
    }
  }

  /** Once a batch is being written its caller must wait, or it could not be told the truth. */
  private synchronized void withdraw(Request request, String why) {
    if (request.state == State.WAITING) {
      waiting.remove(request);
      throw StorageException.nothingWritten(why + "; nothing was written", null);
    }
  }

  private void lead(Request leader) {
    List<Request> group = new ArrayList<>();
    try {
      write(leader, () -> takeWaiting(group));
    } catch (RuntimeException | Error e) {
      leader.interrupted |= Thread.currentThread().isInterrupted();
      if (group.isEmpty()) {
        takeWaiting(group); // A store that is down is so for all who wait.
      }
      if ((Thread.interrupted() || e.getCause() instanceof TimeoutException)
          && e instanceof StorageException s
          && !s.isOutcomeUnknown()) {
        // The leader's interrupt and time limit are its own affair: the others go again.
        group.remove(leader);
        putBack(group);
        group.clear();
      }
      for (Request request : group) {
        request.failure = forNeighbour(e);
      }
      throw e;
    } finally {
      for (Request request : group) {
        wake(request, State.DONE);
      }
      handOn();
    }
  }

  private void write(Request leader, Supplier<List<Request>> onceLocked) {
    try {
      store.write(
          Duration.ofNanos(leader.nanosLeft()),
          "retry with the same id",
          transaction -> {
            List<Request> group = onceLocked.get();
            Linker linker =
                new Linker(
                    transaction, clock, Iterables.concat(Lists.transform(group, r -> r.drafts)));
            for (Request request : group) {
              try {
                request.records = linker.link(request.drafts);
                request.failure = null;
              } catch (ConflictException | DamageException e) {
                request.failure = e;
              }
            }
            if (group.stream().allMatch(request -> request.failure != null)) {
              throw new AllRefused();
            }
            linker.store();
            return group;
          });
    } catch (AllRefused e) {
      // Each request has its own failure.
    }
  }

  private static RuntimeException forNeighbour(Throwable failure) {
    if (failure instanceof TrailException known) {
      return known;
    }
    return StorageException.outcomeUnknown(
        "a shared commit failed, and its outcome is unknown; retry with the same id", failure);
  }

  private synchronized List<Request> takeWaiting(List<Request> group) {
    group.addAll(waiting);
    waiting.clear();
    group.forEach(request -> request.state = State.BEING_WRITTEN);
    return group;
  }

  private synchronized void putBack(List<Request> group) {
    for (Request request : Lists.reverse(group)) {
      waiting.addFirst(request);
      wake(request, State.WAITING); // To watch its time limit again.
    }
  }

  private synchronized void handOn() {
    Request next = waiting.peek();
    if (next == null) {
      led = false;
      notifyAll();
    } else {
      wake(next, State.LEADING);
    }
  }

  private static void wake(Request request, State state) {
    request.state = state;
    if (!request.caller.equals(Thread.currentThread())) {
      LockSupport.unpark(request.caller);
    }
  }
}
