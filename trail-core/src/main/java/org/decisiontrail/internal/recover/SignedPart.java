package org.decisiontrail.internal.recover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.decisiontrail.DamageException;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.tree.Frontier;
import org.jspecify.annotations.Nullable;

/** Where the signed records come from: one source up to a split, and the damaged trail after it. */
record SignedPart(Source start, long split, Source damaged, long size) {
  private static final int NAMED_SPANS = 20;

  /** Returns the first choice of sources that gives the checkpoint's root, or refuses. */
  static SignedPart find(TreeHead checkpoint, Source damaged, List<Source> copies) {
    long size = checkpoint.size();
    SignedPart alone = new SignedPart(damaged, 0, damaged, size);
    return Stream.concat(
            Stream.of(alone), copies.stream().map(copy -> startingWith(copy, damaged, size)))
        .filter(part -> part.gives(checkpoint))
        .findFirst()
        .orElseThrow(() -> unreachable(size, damaged, copies));
  }

  /** Returns the part that takes all that it can from a copy. */
  static SignedPart startingWith(Source copy, Source damaged, long size) {
    long split = 0;
    while (split < size && copy.leaves.indexOf(split) >= 0) {
      split++;
    }
    return new SignedPart(copy, split, damaged, size);
  }

  boolean gives(TreeHead checkpoint) {
    Frontier tree = Frontier.empty(Frontier.UNOBSERVED);
    for (byte[] leaf = leaf(0); leaf != null; leaf = leaf(tree.size())) {
      tree.add(leaf);
    }
    return tree.size() == size && Arrays.equals(tree.root(), checkpoint.root());
  }

  byte @Nullable [] leaf(long position) {
    return position < 0 || position >= size
        ? null
        : (position < split ? start : damaged).leaves.get(position);
  }

  /** Returns whether this is the signed record of a position. */
  boolean holds(long position, byte @Nullable [] leaf) {
    return leaf != null && Arrays.equals(leaf, leaf(position));
  }

  private static DamageException unreachable(long size, Source damaged, List<Source> copies) {
    List<String> spans = new ArrayList<>();
    for (long first = 0; first < size && spans.size() <= NAMED_SPANS; first++) {
      long end = first;
      while (end < size && !damaged.isSound(end)) {
        end++;
      }
      if (end > first) {
        spans.add(
            spans.size() == NAMED_SPANS
                ? "and more"
                : end - first == 1 ? "" + first : first + " to " + (end - 1));
      }
      first = end;
    }
    return new DamageException(
        (copies.isEmpty()
                ? "the damaged trail does not give"
                : "neither the damaged trail nor a copy gives")
            + " the "
            + size
            + " signed records. "
            + (spans.isEmpty()
                ? "Its rows agree with each other, so they were moved or rewritten, or it is another trail. It takes a copy from before that"
                : "It takes a sound copy that reaches "
                    + (spans.size() == 1 && !spans.get(0).contains(" ")
                        ? "position "
                        : "positions ")
                    + String.join(", ", spans))
            + " (--copy); with none, start a successor (--successor-of). "
            + Recoverer.REFUSED);
  }
}
