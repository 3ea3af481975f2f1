package org.decisiontrail.core;

import org.decisiontrail.StorageException;

/**
 * The way to one witness (C2SP tlog-witness). {@code trail-witness} has one for HTTP. Nothing that
 * it returns is believed unchecked. Implementations must be thread-safe.
 */
@FunctionalInterface
public interface Witness {
  /**
   * Asks it to cosign the proof's checkpoint. It should end when its thread is interrupted.
   *
   * @throws StorageException if it cannot be reached, or gives none of the replies
   */
  Reply addCheckpoint(ConsistencyProof proof);

  /** What a witness answers. */
  sealed interface Reply permits Cosigned, KnowsSize, Disputes {}

  /**
   * It has cosigned.
   *
   * @param lines its signature lines, each with its line end
   */
  record Cosigned(String lines) implements Reply {}

  /**
   * The proof must start from another size.
   *
   * @param size that of the checkpoint that it cosigned last
   */
  record KnowsSize(long size) implements Reply {}

  /** The checkpoint does not extend the one that it cosigned last. */
  record Disputes() implements Reply {}
}
