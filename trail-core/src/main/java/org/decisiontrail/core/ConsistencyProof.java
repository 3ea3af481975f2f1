package org.decisiontrail.core;

import java.nio.file.Path;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.log.Extension;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.Tokens;
import org.decisiontrail.internal.shared.SavedText;

/**
 * The proof that a checkpoint extends an older one (RFC 6962), in the text of a C2SP tlog-witness
 * request. It shows no record. Immutable.
 */
public final class ConsistencyProof {
  private final Extension proof;

  ConsistencyProof(Extension proof) {
    this.proof = proof;
  }

  /**
   * Reads a proof.
   *
   * @throws InvalidInputException if it is no consistency proof, or is over 1 MiB
   */
  public static ConsistencyProof parse(String text) {
    return new ConsistencyProof(Extension.parse(text));
  }

  /** Reads a proof's file. It fails as {@link #parse} does. */
  public static ConsistencyProof read(Path file) {
    return SavedText.read(file, Note.MAX_LENGTH, ConsistencyProof::parse);
  }

  /** Returns the proof as a file holds it. */
  public String text() {
    return proof.text();
  }

  /** Returns the size that it claims to start from. */
  public long oldSize() {
    return proof.oldSize();
  }

  /** Returns the trail that it claims to be of. */
  public String origin() {
    return proof.checkpoint().origin();
  }

  /**
   * Checks the proof, and returns the newer checkpoint.
   *
   * @throws InvalidInputException if the proof is of another trail, or starts from another size
   * @throws UntrustedException if no trusted key signed the newer checkpoint, or it does not extend
   *     the older
   */
  public Checkpoint verify(Checkpoint older, TrustedKeys keys) {
    Checkpoint newer = checkpoint(keys);
    older.requireSameOrigin(newer);
    if (older.size() != oldSize()) {
      throw new InvalidInputException(
          "the proof starts from "
              + oldSize()
              + " records, and your checkpoint has "
              + older.size()
              + "; ask for a proof that extends yours");
    }
    if (older.size() == newer.size()) {
      older.requireSameTree(newer);
    }
    if (!leadsFrom(older.rootHash())) {
      throw new UntrustedException(
          "the proof does not show that the checkpoint of "
              + newer.size()
              + " records extends that of "
              + older.size()
              + ": the history was changed, or the proof was");
    }
    return newer;
  }

  /**
   * Returns the newer checkpoint with only its signature checked. A witness needs the two steps of
   * {@link #verify} apart; others should call that.
   *
   * @throws UntrustedException if no trusted key signed it
   */
  public Checkpoint checkpoint(TrustedKeys keys) {
    return Checkpoint.trusting(proof.checkpoint(), keys);
  }

  /**
   * Returns whether the hashes lead from an older root, in base64, to the newer one. No signature
   * is checked.
   */
  public boolean leadsFrom(String oldRootHash) {
    return proof.leadsFrom(Tokens.readHash(oldRootHash, "the old root hash"));
  }

  @Override
  public String toString() {
    return "the proof from " + oldSize() + " records to " + proof.checkpoint().size();
  }
}
