package org.decisiontrail.core;

import java.time.Instant;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;

/**
 * Checks RFC 3161 time stamps. {@code trail-witness} has one. Implementations must be thread-safe.
 */
public interface TimeStampVerifier {
  /** The most bytes that a stamp may have. */
  int MAX_STAMP_BYTES = 256 << 10;

  /**
   * Returns the time of a stamp, which is an authority's whole reply.
   *
   * @param data what was stamped, such as {@link Checkpoint#signedBytes()}
   * @throws InvalidInputException if it is no time stamp
   * @throws UntrustedException if it is of other data, or no trusted authority signed it
   */
  Instant verify(byte[] stamp, byte[] data);
}
