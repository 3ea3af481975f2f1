package org.decisiontrail.spi;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.decisiontrail.DamageException;
import org.decisiontrail.StorageException;

/** A source that can be written. The contract suite in {@code trail-testkit} tests its promises. */
public interface TrailStore extends TrailSource {
  /**
   * Takes the trail's lock, then runs {@code work} once, on the calling thread, alone among all
   * threads and processes, and seeing every earlier write. When this returns, all that it wrote is
   * durable. If {@code work} throws, nothing is written and the exception is passed on.
   *
   * @throws StorageException if the store fails; it must say truthfully if the outcome is unknown
   * @throws DamageException if the head is lost or does not count every row
   */
  <T> T write(Function<Transaction, T> work);

  /**
   * Writes as {@link #write(Function)} does, but waits for the lock only as long as the caller has
   * left of the {@link #waitLimit()}. If that runs out, the cause of the {@link StorageException}
   * is a {@link TimeoutException}. The default waits as long as any write.
   */
  default <T> T write(Duration timeLeft, Function<Transaction, T> work) {
    return write(work);
  }

  /** Returns how long one call may wait, in all, for other writers. The default is 30 seconds. */
  default Duration waitLimit() {
    return Duration.ofSeconds(30);
  }

  /**
   * Returns false for a store that is joined to its caller's transaction, and never commits. No
   * commit is shared on such a store, and nothing is signed from it.
   *
   * <p><b>A store that wraps another must pass this on</b>, or records that can still be rolled
   * back are signed. {@link ForwardingStore} does.
   */
  default boolean ownsCommit() {
    return true;
  }

  /**
   * Removes what the store still keeps of erased content, as far as it can.
   *
   * @return nothing if it is all gone, or else where it may remain, in words for the operator
   */
  default Optional<String> purgeErased() {
    return Optional.of("this store does not say whether it keeps copies of erased content");
  }
}
