package org.decisiontrail.internal.note;

import java.util.List;
import java.util.Set;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.SavedText;

/** A C2SP checkpoint: a note that gives a trail's name, size and root hash. Never changed. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TreeHead(String origin, long size, byte[] root, Note note) implements TreeRoot {
  private static final String WHAT = "the checkpoint";

  /** Reads a checkpoint as a file holds it, and checks its signature. */
  public static TreeHead open(String saved, Set<VerifierKey> trusted) {
    return parse(SavedText.clean(saved, WHAT, Note.MAX_LENGTH), 1).trustedBy(trusted);
  }

  /** Reads a checkpoint that starts on a line of its file. Nothing vouches for it yet. */
  public static TreeHead parse(String whole, int firstLine) {
    Note note = Note.parse(whole, WHAT, firstLine);
    List<String> lines = note.lines();
    if (lines.size() < 3 || lines.contains("")) {
      throw new InvalidInputException(
          WHAT + " must have an origin, a size and a root hash, a line each, and no blank line");
    }
    if (!lines.get(0).equals(lines.get(0).strip())) {
      throw new InvalidInputException("line " + firstLine + ": the origin has spaces around it");
    }
    return new TreeHead(
        lines.get(0),
        Tokens.readDecimal(lines.get(1), "line " + (firstLine + 1) + ": the size"),
        Tokens.readHash(lines.get(2), "line " + (firstLine + 2) + ": the root hash"),
        note);
  }

  /** Returns the checkpoint of a tree, in the signer's name. */
  public static TreeHead sign(long size, byte[] root, Signer signer) {
    String text = signer.key().name() + '\n' + size + '\n' + Tokens.base64(root) + '\n';
    return parse(Note.sign(text, signer), 1);
  }

  /** Returns this, or throws {@link UntrustedException} if no trusted key of its name signed it. */
  public TreeHead trustedBy(Set<VerifierKey> trusted) {
    note.requireSigner(origin, trusted);
    return this;
  }

  /** Returns this checkpoint with more signature lines. */
  public TreeHead with(String lines) {
    return new TreeHead(origin, size, root, note.with(lines));
  }

  /** Refuses a key that is another trail's. */
  public void requireOriginOf(Signer signer) {
    if (!origin.equals(signer.key().name())) {
      throw new InvalidInputException(
          "the checkpoint is of the trail "
              + Printable.quote(origin)
              + ", but the signing key is named "
              + Printable.quote(signer.key().name()));
    }
  }
}
