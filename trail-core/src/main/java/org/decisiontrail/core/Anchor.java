package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Optional;
import org.decisiontrail.internal.log.FileSlot;

/**
 * Where a trail's newest checkpoint is kept: outside the database, and out of reach of whoever can
 * write to it. Implement it on any storage that has a conditional write. Implementations must be
 * thread-safe; what they throw is passed on.
 */
public interface Anchor {
  /**
   * Returns an anchor in a file, which is safe between processes and across a crash. It keeps a
   * second file beside it, whose name ends in {@code .lock}, and waits up to 30 seconds for a
   * process that holds that. The file keeps its mode when it is replaced.
   */
  static Anchor file(Path file) {
    requireNonNull(file, "file");
    return new Anchor() {
      @Override
      public Optional<String> load() {
        return FileSlot.load(file);
      }

      @Override
      public boolean compareAndSet(Optional<String> expected, String checkpoint) {
        return FileSlot.compareAndSet(file, expected, checkpoint);
      }
    };
  }

  /** Returns the text that the anchor holds, unchecked, or nothing if it has never been set. */
  Optional<String> load();

  /**
   * Replaces the text atomically and durably, if {@link #load()} would still give the expected one.
   *
   * @return false if it would not, and nothing was changed
   */
  boolean compareAndSet(Optional<String> expected, String checkpoint);
}
