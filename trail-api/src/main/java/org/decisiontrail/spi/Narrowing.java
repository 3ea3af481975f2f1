package org.decisiontrail.spi;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a scan its caller will keep. Immutable.
 *
 * <p>Unlike a filter, it binds no store: the caller decides about each row that it gets. A store
 * may leave out a row that surely fails one part, and may ignore any part. It should not leave out
 * a row for its time if it can tell that the row is malformed. Later releases may add parts.
 */
public final class Narrowing {
  private static final Narrowing NONE = new Narrowing(null, null, null, null, List.of());

  private final @Nullable Instant since;
  private final @Nullable Instant until;
  private final @Nullable List<Long> positions;
  private final @Nullable String taskPrefix;
  private final List<Fragment> fragments;

  /**
   * Text that a row's content must hold.
   *
   * @param text not empty, and without control characters or backslashes unless the case counts
   * @param anyCase whether the text is ASCII in lower case, and may stand in either case
   */
  public record Fragment(String text, boolean anyCase) {}

  private Narrowing(
      @Nullable Instant since,
      @Nullable Instant until,
      @Nullable List<Long> positions,
      @Nullable String taskPrefix,
      List<Fragment> fragments) {
    this.taskPrefix = taskPrefix;
    this.fragments = fragments;
    this.since = since;
    this.until = until;
    this.positions = positions;
  }

  /** Returns the narrowing that keeps every row. */
  public static Narrowing none() {
    return NONE;
  }

  /**
   * Returns this narrowing to the rows stamped in a range. A timestamp counts as {@link
   * java.time.OffsetDateTime#parse(CharSequence)} reads it, so its text need not sort as its time.
   */
  public Narrowing within(Optional<Instant> since, Optional<Instant> until) {
    return new Narrowing(since.orElse(null), until.orElse(null), positions, taskPrefix, fragments);
  }

  /** Returns this narrowing to the rows at some positions. */
  public Narrowing at(Collection<Long> positions) {
    return new Narrowing(since, until, List.copyOf(positions), taskPrefix, fragments);
  }

  /** Returns this narrowing to the rows whose task id starts with a text. */
  public Narrowing withTaskPrefix(String prefix) {
    return new Narrowing(since, until, positions, prefix, fragments);
  }

  /** Returns this narrowing to the rows whose content holds each of some fragments. */
  public Narrowing holding(List<Fragment> fragments) {
    return new Narrowing(since, until, positions, taskPrefix, List.copyOf(fragments));
  }

  /** Returns how the task ids of rows must start. */
  public Optional<String> taskPrefix() {
    return Optional.ofNullable(taskPrefix);
  }

  /** Returns what the content of rows must hold, each anywhere in it. */
  public List<Fragment> fragments() {
    return fragments;
  }

  /** Returns the earliest time, which is included. */
  public Optional<Instant> since() {
    return Optional.ofNullable(since);
  }

  /** Returns the time that ends the range, which is not included. */
  public Optional<Instant> until() {
    return Optional.ofNullable(until);
  }

  /** Returns the positions that rows must have one of, in no order. */
  public Optional<List<Long>> positions() {
    return Optional.ofNullable(positions);
  }

  /** Returns whether every row is kept. */
  public boolean keepsAll() {
    return since == null
        && until == null
        && positions == null
        && taskPrefix == null
        && fragments.isEmpty();
  }
}
