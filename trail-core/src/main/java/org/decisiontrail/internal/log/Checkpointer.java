package org.decisiontrail.internal.log;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.decisiontrail.ConflictException;
import org.decisiontrail.SourceKind;
import org.decisiontrail.internal.note.Signer;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.tree.Frontier;
import org.decisiontrail.internal.verify.Checks;
import org.decisiontrail.internal.verify.Scope;
import org.decisiontrail.internal.verify.Verifier;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.TrailSource;
import org.decisiontrail.spi.TrailStore;
import org.jspecify.annotations.Nullable;

/**
 * Signs a store's tree, and only ever one that extends the tree in the anchor.
 *
 * @param trusted must hold the signer's own key
 */
public record Checkpointer(
    TrailSource source,
    Signer signer,
    Set<VerifierKey> trusted,
    Publisher anchor,
    LongConsumer progress) {
  private static final int ATTEMPTS = 10;
  private static final String REFUSED =
      "nothing was signed. Verify the trail against the last checkpoint, and keep that checkpoint:"
          + " it is the evidence. To go on, recover the trail into a new database (trail recover)";

  /** The anchor's checkpoint, and whether this call put it there. */
  public record Outcome(TreeHead checkpoint, boolean isNew) {}

  /** Brings the anchor up to the records that the store had when this was called, or further. */
  public Outcome sign(boolean first) {
    long wanted = Long.MAX_VALUE;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      // The anchor before the snapshot, or another signer's checkpoint could look ahead of the
      // rows.
      Publisher.Held held = anchor.current(first, signer, trusted);
      TreeHead previous = held.checkpoint();
      NodeCache cache = new NodeCache();
      boolean enough = previous != null && previous.size() >= wanted;
      Frontier tree = source.read(snapshot -> extend(snapshot, previous, enough, cache));
      wanted = Math.min(wanted, tree.size());
      boolean current =
          previous != null
              && previous.size() == tree.size()
              && previous.note().signers(trusted).contains(signer.key());
      TreeHead next =
          current ? requireNonNull(previous) : TreeHead.sign(tree.size(), tree.root(), signer);
      if (current || anchor.publish(held, next)) {
        if (source instanceof TrailStore store) {
          cache.save(store);
        }
        return new Outcome(next, !current);
      }
    }
    throw new ConflictException(
        "other signers kept replacing the anchor, so nothing was published; try again");
  }

  /** The new root comes only from hashes that gave the old one, and from leaves just recomputed. */
  private Frontier extend(
      Snapshot snapshot, @Nullable TreeHead previous, boolean enough, NodeCache cache) {
    Frontier tree = previous == null ? Frontier.empty(cache) : resume(snapshot, previous, cache);
    if (!enough) {
      new Verifier(snapshot, SourceKind.TRAIL, new Checks(List.of(), trusted, false, progress))
          .requireIntact(
              Scope.after(tree.size()),
              REFUSED,
              inspection -> tree.add(requireNonNull(inspection.leafHash())));
    }
    return tree;
  }

  private static Frontier resume(Snapshot snapshot, TreeHead previous, NodeCache cache) {
    Continuity continuity = Continuity.check(snapshot, SourceKind.TRAIL, previous, cache);
    Verifier.refuseOn(continuity.finding(), REFUSED);
    return requireNonNull(continuity.tree());
  }
}
