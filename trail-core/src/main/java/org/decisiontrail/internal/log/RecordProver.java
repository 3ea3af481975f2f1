package org.decisiontrail.internal.log;

import java.util.ArrayList;
import java.util.List;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.encoding.RecordHasher;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.read.Listing;
import org.decisiontrail.internal.tree.Frontier;
import org.decisiontrail.internal.tree.InclusionPath;
import org.decisiontrail.internal.tree.Subtree;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Snapshot;

/** Makes the proof of one record, from the cache and a few hundred rows. */
public final class RecordProver {
  private RecordProver() {}

  /** Returns a proof that has been checked against the checkpoint. */
  public static ParsedProof prove(Snapshot snapshot, String id, TreeHead checkpoint) {
    Row row = Listing.requireId(snapshot, id);
    Rows.requireRecord(row);
    if (row.position() < 0 || row.position() >= checkpoint.size()) {
      throw new InvalidInputException(
          Rows.name(row)
              + " is not among the "
              + checkpoint.size()
              + " records that the checkpoint covers; make a new checkpoint");
    }
    if (row.bytes(Column.CONTENT) == null) {
      throw new InvalidInputException(Rows.name(row) + " is erased; prove its task instead");
    }
    RecordHasher hasher = new RecordHasher();
    if (!hasher.givesItsHash(row)) {
      throw new DamageException(Rows.name(row) + " no longer gives its hash; verify the trail");
    }
    // The record's own leaf is read again so that, with no cache, one scan serves the whole path.
    List<Subtree> needed = new ArrayList<>(InclusionPath.needs(row.position(), checkpoint.size()));
    needed.add(new Subtree(0, row.position()));
    Entry entry =
        new StoredTree(snapshot, Frontier.UNOBSERVED)
            .build(
                needed,
                hashes -> Entry.of(row, checkpoint, hashes),
                built -> built.isIn(checkpoint, hasher));
    if (entry != null && entry.isIn(checkpoint, hasher)) {
      return new RecordProof(entry, checkpoint);
    }
    throw new DamageException(
        "the records are not those that the checkpoint signed; verify the trail against it");
  }
}
