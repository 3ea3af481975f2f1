package org.decisiontrail.core;

import java.time.Clock;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Ids that ascend with time (UUID version 7, RFC 9562), for {@link Trail.Builder#idSource}. A large
 * trail takes them faster than random ones, since they land together in its index. Each shows when
 * it was made, to the millisecond, wherever the id is quoted. Thread-safe.
 */
public final class TimeOrderedIds implements Supplier<String> {
  private static final int COUNTER_BITS = 12;
  private static final long VERSION = 0x7000;

  private final Clock clock;

  /** The millisecond and a counter within it. A full counter moves on to the next millisecond. */
  private final AtomicLong last = new AtomicLong();

  TimeOrderedIds(Clock clock) {
    this.clock = clock;
  }

  /** Returns a source whose ids always ascend, even if the system's clock steps back. */
  public static TimeOrderedIds create() {
    return new TimeOrderedIds(Clock.systemUTC());
  }

  /** Returns the next id. */
  @Override
  public String get() {
    long next =
        last.accumulateAndGet(
            clock.millis() << COUNTER_BITS, (before, now) -> Math.max(before + 1, now));
    long counter = next & ((1 << COUNTER_BITS) - 1);
    long high = ((next >>> COUNTER_BITS) << 16) | VERSION | counter;
    return new UUID(high, UUID.randomUUID().getLeastSignificantBits()).toString();
  }
}
