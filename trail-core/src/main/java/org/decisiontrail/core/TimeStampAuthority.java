package org.decisiontrail.core;

import org.decisiontrail.StorageException;

/**
 * Gives RFC 3161 time stamps. {@code trail-witness} has one. Implementations must be thread-safe.
 */
public interface TimeStampAuthority extends TimeStampVerifier {
  /**
   * Returns the authority's whole reply for the SHA-256 of some data. It should end when its thread
   * is interrupted.
   *
   * @throws StorageException if the authority cannot be reached, or gives no good stamp
   */
  byte[] stamp(byte[] data);
}
