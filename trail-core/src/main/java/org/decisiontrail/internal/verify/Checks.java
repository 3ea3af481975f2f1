package org.decisiontrail.internal.verify;

import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;

/**
 * What a verification is held against, and whom it tells of its progress.
 *
 * @param trusted the keys whose erasures count; if there are none, anyone's do
 */
public record Checks(
    List<TreeHead> checkpoints,
    Set<VerifierKey> trusted,
    boolean deep,
    LongConsumer progress,
    TimeRules times) {
  /** Creates checks with no history. */
  public Checks(
      List<TreeHead> checkpoints, Set<VerifierKey> trusted, boolean deep, LongConsumer progress) {
    this(checkpoints, trusted, deep, progress, TimeRules.NONE);
  }

  /** Returns the checks that need only keys, or not even those. */
  public static Checks trusting(Set<VerifierKey> trusted) {
    return new Checks(List.of(), trusted, false, count -> {});
  }
}
