package org.decisiontrail.internal.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.decisiontrail.ConflictException;
import org.decisiontrail.DamageException;
import org.decisiontrail.StorageException;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.TrailException;
import org.decisiontrail.spi.Transaction;

/**
 * Lets concurrent appends share one commit.
 *
 * <p>One request at a time leads: it takes the lock, writes the batches that are waiting by then,
 * its own among them, and hands the lead to the first that is left.
 */
public final class GroupCommit {
  /** Rolls back, since even an empty commit would create a trail that awaits its first write. */
  private static final class AllRefused extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final WritePath store;
  private final Clock clock;
  private final RequestQueue queue = new RequestQueue();

  /** Creates the queue of a store. */
  public GroupCommit(WritePath store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** Appends one batch, all or nothing, and returns once it is durable. */
  public List<ThoughtRecord> append(List<Draft> drafts) {
    store.requireNotBusy();
    Thread caller = Thread.currentThread();
    Request request =
        new Request(
            drafts,
            store.waitLimit(),
            changed -> {
              if (!caller.equals(Thread.currentThread())) {
                LockSupport.unpark(caller);
              }
            });
    boolean interrupted =
        Thread.interrupted(); // Held back, so that it cannot fail a shared commit.
    try {
      if (store.ownsCommit()) {
        queue.add(request);
        interrupted |= awaitTurn(request);
        if (request.state() == Request.State.LEADING) {
          lead(request);
        }
      } else {
        queue.requireOpen();
        write(request, () -> List.of(request));
      }
    } finally {
      if (interrupted) {
        caller.interrupt();
      }
    }
    if (request.failure != null) {
      throw request.failure;
    }
    return request.records;
  }

  /** Refuses new appends, and waits for those that were already accepted. */
  public void close() {
    store.requireNotBusy();
    queue.close();
  }

  /** Waits until the request leads or has its result, and returns whether it was interrupted. */
  private boolean awaitTurn(Request request) {
    boolean interrupted = false;
    for (Request.State state = request.state();
        state != Request.State.LEADING && state != Request.State.DONE;
        state = request.state()) {
      LockSupport.parkNanos(
          this, state == Request.State.WAITING ? request.nanosLeft() : Long.MAX_VALUE);
      interrupted |= Thread.interrupted();
      if ((interrupted || request.nanosLeft() == 0) && queue.withdraw(request)) {
        request.failure =
            interrupted ? unwritten("interrupted while waiting to append") : timedOut();
        break;
      }
    }
    return interrupted;
  }

  RequestQueue queue() {
    return queue;
  }

  /** Writes one group, gives each of its requests a result, and passes on what failed it. */
  void lead(Request leader) {
    List<Request> group = new ArrayList<>();
    try {
      write(leader, () -> queue.take(group));
    } catch (RuntimeException | Error e) {
      if (group.isEmpty()) {
        queue.take(group); // A store that is down is so for all who wait.
      }
      if (e instanceof StorageException failure
          && !failure.isOutcomeUnknown()
          && (Thread.currentThread().isInterrupted() || e.getCause() instanceof TimeoutException)) {
        // The leader's interrupt and time limit are its own affair: those with time left go again.
        Predicate<Request> goesAgain =
            request -> !request.equals(leader) && request.nanosLeft() > 0;
        Map<Boolean, List<Request>> parts =
            group.stream().collect(Collectors.partitioningBy(goesAgain));
        queue.putBack(requireNonNull(parts.get(true)));
        group.clear();
        group.addAll(requireNonNull(parts.get(false)));
      }
      group.forEach(request -> request.failure = forNeighbour(e));
      throw e;
    } finally {
      group.forEach(request -> request.become(Request.State.DONE));
      queue.handOn();
    }
  }

  private void write(Request leader, Supplier<List<Request>> onceLocked) {
    try {
      store.write(
          Duration.ofNanos(leader.nanosLeft()),
          "retry with the same id",
          transaction -> link(transaction, onceLocked.get()));
    } catch (AllRefused e) {
      // Each request has its own failure.
    }
  }

  private List<Request> link(Transaction transaction, List<Request> group) {
    Linker linker =
        new Linker(transaction, clock, Iterables.concat(Lists.transform(group, r -> r.drafts)));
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
  }

  private StorageException timedOut() {
    return unwritten(
        "gave up waiting for the trail's lock, which another write holds (the limit is "
            + store.waitLimit().toMillis()
            + " ms)");
  }

  private static StorageException unwritten(String why) {
    return StorageException.nothingWritten(why + "; nothing was written", null);
  }

  private static RuntimeException forNeighbour(Throwable failure) {
    return failure instanceof TrailException known
        ? known
        : StorageException.outcomeUnknown(
            "a shared commit failed, and its outcome is unknown; retry with the same id", failure);
  }
}
