package org.decisiontrail.internal.log;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.Tokens;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.shared.SavedText;
import org.decisiontrail.internal.tree.ConsistencyPath;
import org.decisiontrail.internal.tree.Frontier;
import org.decisiontrail.internal.tree.Subtree;
import org.decisiontrail.spi.Snapshot;

/** The proof that a checkpoint extends an older tree, as the text of a tlog-witness request. */
public record Extension(long oldSize, List<byte[]> path, TreeHead checkpoint) {
  private static final String OLD = "old ";
  private static final int MAX_HASHES = 63;

  /** Reads a proof as a file holds it. Nothing vouches for it yet. */
  public static Extension parse(String saved) {
    String text = SavedText.clean(saved, "the proof", Note.MAX_LENGTH);
    if (!text.startsWith(OLD)) {
      throw new InvalidInputException(
          "line 1: this is no consistency proof, which starts with \"old\" and a size");
    }
    int split = text.indexOf("\n\n");
    if (split < 0) {
      throw new InvalidInputException("the proof is cut off before its checkpoint");
    }
    List<String> lines =
        Splitter.on('\n').limit(MAX_HASHES + 2).splitToList(text.substring(0, split));
    long oldSize = Tokens.readDecimal(lines.get(0).substring(OLD.length()), "line 1: the old size");
    if (lines.size() > MAX_HASHES + 1) {
      throw new InvalidInputException("the proof has more than 63 hashes");
    }
    List<byte[]> path = new ArrayList<>();
    for (int i = 1; i < lines.size(); i++) {
      path.add(Tokens.readHash(lines.get(i), "line " + (i + 1) + ": the hash"));
    }
    return new Extension(
        oldSize, path, TreeHead.parse(text.substring(split + 2), lines.size() + 2));
  }

  /** Returns a proof that has been checked against the checkpoint, from a few hundred rows. */
  public static Extension prove(Snapshot snapshot, long oldSize, TreeHead checkpoint) {
    if (oldSize == 0 || oldSize == checkpoint.size()) {
      return new Extension(oldSize, List.of(), checkpoint);
    }
    List<Subtree> oldTree = Subtree.covering(0, oldSize);
    Set<Subtree> needed = new LinkedHashSet<>(oldTree);
    needed.addAll(ConsistencyPath.needs(oldSize, checkpoint.size()));
    Optional<Extension> proof =
        new StoredTree(snapshot, Frontier.UNOBSERVED)
            .build(
                List.copyOf(needed),
                hashes -> {
                  byte[] oldRoot =
                      new Frontier(
                              oldSize, oldTree.stream().map(hashes).toList(), Frontier.UNOBSERVED)
                          .root();
                  return Optional.of(
                          new Extension(
                              oldSize,
                              ConsistencyPath.of(oldSize, checkpoint.size(), hashes),
                              checkpoint))
                      .filter(made -> made.leadsFrom(oldRoot));
                },
                Optional::isPresent);
    if (proof == null || proof.isEmpty()) {
      throw new DamageException(
          "the records are not those that the checkpoint signed; verify the trail against it");
    }
    return proof.get();
  }

  /**
   * Returns whether the checkpoint's tree starts with the tree of the old size that has this root.
   */
  public boolean leadsFrom(byte[] oldRoot) {
    if (oldSize > 0) {
      return ConsistencyPath.joins(oldSize, oldRoot, checkpoint.size(), checkpoint.root(), path);
    }
    // Every tree extends the empty one, which has only one root.
    byte[] empty = Frontier.empty(Frontier.UNOBSERVED).root();
    return path.isEmpty()
        && Arrays.equals(oldRoot, empty)
        && (checkpoint.size() > 0 || Arrays.equals(checkpoint.root(), empty));
  }

  /** Returns the proof in its one written form. */
  public String text() {
    StringBuilder text = new StringBuilder(OLD).append(oldSize).append('\n');
    path.forEach(hash -> text.append(Tokens.base64(hash)).append('\n'));
    return text.append('\n').append(checkpoint.note().whole()).toString();
  }
}
