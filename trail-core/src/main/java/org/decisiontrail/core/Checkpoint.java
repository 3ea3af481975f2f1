package org.decisiontrail.core;

import java.nio.file.Path;
import java.util.Set;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.Tokens;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.shared.SavedText;
import org.jspecify.annotations.Nullable;

/**
 * A trail's signed size and root hash (C2SP tlog-checkpoint). One exists only once its signature
 * has been checked, or was just made. Immutable.
 */
public final class Checkpoint {
  private final TreeHead head;
  private final Set<VerifierKey> trusted;

  Checkpoint(TreeHead head, Set<VerifierKey> trusted) {
    this.head = head;
    this.trusted = trusted;
  }

  /**
   * Reads a checkpoint and checks its signature.
   *
   * @throws InvalidInputException if it is no checkpoint, or is over 1 MiB
   * @throws UntrustedException unless a trusted key that is named as its origin signed it
   */
  public static Checkpoint parse(String text, TrustedKeys keys) {
    return new Checkpoint(TreeHead.open(text, keys.keys()), keys.keys());
  }

  /** Reads a checkpoint's file. It fails as {@link #parse} does. */
  public static Checkpoint read(Path file, TrustedKeys keys) {
    return SavedText.read(file, Note.MAX_LENGTH, text -> parse(text, keys));
  }

  /** Returns the trail's name. */
  public String origin() {
    return head.origin();
  }

  /** Returns how many records it covers. */
  public long size() {
    return head.size();
  }

  /** Returns the root hash of those records, in base64. */
  public String rootHash() {
    return Tokens.base64(head.root());
  }

  /** Returns the signed note, as a file holds it. */
  public String text() {
    return head.note().whole();
  }

  /** Returns whether the other is a checkpoint with the same text. */
  @Override
  @SuppressWarnings("exports")
  public boolean equals(@Nullable Object other) {
    return other instanceof Checkpoint that && text().equals(that.text());
  }

  @Override
  public int hashCode() {
    return text().hashCode();
  }

  /** Gives the origin, the size and the root hash on one line. */
  @Override
  public String toString() {
    return origin() + " at " + size() + " records, root " + rootHash();
  }

  TreeHead head() {
    return head;
  }

  /** Returns the keys that it was checked with. */
  Set<VerifierKey> trusted() {
    return trusted;
  }
}
