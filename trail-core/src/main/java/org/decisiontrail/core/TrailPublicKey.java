package org.decisiontrail.core;

import java.nio.file.Path;
import java.security.PublicKey;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.note.Ed25519;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.Signer;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.shared.DurableFiles;
import org.decisiontrail.internal.shared.SavedText;
import org.jspecify.annotations.Nullable;

/** The named Ed25519 public key that an auditor holds, in the C2SP signed-note form. Immutable. */
public final class TrailPublicKey {
  private final VerifierKey key;

  TrailPublicKey(VerifierKey key) {
    this.key = key;
  }

  /**
   * Names a key that is kept elsewhere, as for a {@link SigningKey} in a KMS.
   *
   * @throws InvalidInputException if it is not Ed25519, or the name is empty or has a space or "+"
   */
  public static TrailPublicKey of(String name, PublicKey key) {
    return new TrailPublicKey(new VerifierKey(name, Ed25519.raw(key)));
  }

  /**
   * Reads a key as {@link #text()} gives it.
   *
   * @throws InvalidInputException if it is not one public key
   */
  public static TrailPublicKey parse(String text) {
    return new TrailPublicKey(
        VerifierKey.parse(SavedText.clean(text, "the public key", Note.MAX_LENGTH).strip()));
  }

  /** Returns the name, which is the trail's name and the origin of its checkpoints. */
  public String name() {
    return key.name();
  }

  /** Returns the key as one line, with no line end: {@code name+id+base64}. */
  public String text() {
    return key.toString();
  }

  /**
   * Writes the key to a new file, for {@link TrustedKeys#read}.
   *
   * @throws InvalidInputException if the file exists
   */
  public void write(Path file) {
    DurableFiles.createKeyFile(file, text() + '\n', false);
  }

  @Override
  @SuppressWarnings("exports")
  public boolean equals(@Nullable Object other) {
    return other instanceof TrailPublicKey that && key.equals(that.key);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  /** Returns {@link #text()}. */
  @Override
  public String toString() {
    return text();
  }

  VerifierKey key() {
    return key;
  }

  static Signer signerOf(SigningKey key) {
    return new Signer(key.publicKey().key, key::sign);
  }
}
