package org.decisiontrail.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.Tokens;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.shared.Printable;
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
    return trusting(
        TreeHead.parse(SavedText.clean(text, "the checkpoint", Note.MAX_LENGTH), 1), keys);
  }

  static Checkpoint trusting(TreeHead head, TrustedKeys keys) {
    Set<VerifierKey> trusted = keys.keysOf(head.origin());
    return new Checkpoint(head.trustedBy(trusted), trusted);
  }

  /**
   * Reads a checkpoint's file, or the newest in a {@link History}'s folder. It fails as {@link
   * #parse} does.
   */
  public static Checkpoint read(Path file, TrustedKeys keys) {
    History history = History.folder(file);
    return Files.isDirectory(file) && history.sizes().length > 0
        ? history.newest(keys)
        : SavedText.read(file, Note.MAX_LENGTH, text -> parse(text, keys));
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

  /** Returns its text without any signature, in UTF-8. A time stamp is of these bytes. */
  public byte[] signedBytes() {
    return head.note().text().getBytes(UTF_8);
  }

  /**
   * Demands that another checkpoint, such as a proof's, is of this very tree.
   *
   * @throws InvalidInputException if it is of another trail or size
   * @throws UntrustedException if it has another root: the key's holder has signed two histories
   */
  public void requireSameTree(Checkpoint other) {
    requireSameOrigin(other);
    if (size() != other.size()) {
      throw new InvalidInputException(
          "your checkpoint covers "
              + size()
              + " records, and the other "
              + other.size()
              + "; ask for a proof at "
              + size()
              + " records, or for a consistency proof between the two");
    }
    if (!rootHash().equals(other.rootHash())) {
      throw new UntrustedException(
          "this is a fork: two different histories of "
              + size()
              + " records are signed as "
              + Printable.quote(origin())
              + ". Keep both checkpoints; together they are the evidence");
    }
  }

  void requireSameOrigin(Checkpoint other) {
    if (!origin().equals(other.origin())) {
      throw new InvalidInputException(
          "the checkpoints are of two trails: "
              + Printable.quote(origin())
              + " and "
              + Printable.quote(other.origin()));
    }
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
