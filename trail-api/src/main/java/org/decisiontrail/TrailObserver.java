package org.decisiontrail;

import java.time.Duration;

/**
 * Is told of a trail's writes, for metrics and logs. Its methods run on the threads that write,
 * outside the trail's lock, so they must be thread-safe and quick. What one throws is logged, and
 * an append from within one is refused.
 */
public interface TrailObserver {
  /**
   * Takes a durable commit of appends, an erasure or an import. A joined trail makes none.
   *
   * @param records how many it added; none, if it only settled a retry
   * @param bytes of their content, in UTF-8
   * @param time from asking for the lock to the end of the commit
   */
  default void committed(long records, long bytes, Duration time) {}

  /** Takes the failure of one append, erasure or import. Its caller gets it too. */
  default void failed(RuntimeException failure) {}

  /**
   * Takes the size of the queue of asynchronous appends, whenever it changes.
   *
   * @param calls how many have no result yet
   * @param bytes what they count against the bound
   */
  default void queued(int calls, long bytes) {}
}
