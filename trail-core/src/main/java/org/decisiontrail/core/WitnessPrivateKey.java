package org.decisiontrail.core;

import java.nio.file.Path;
import java.time.Instant;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.note.Cosigner;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.shared.DurableFiles;
import org.decisiontrail.internal.shared.SavedText;

/**
 * A witness's key, held in memory. It is of a type of its own (C2SP tlog-cosignature), so it can
 * never sign a checkpoint or an erasure. Immutable.
 */
public final class WitnessPrivateKey {
  private final Cosigner key;

  private WitnessPrivateKey(Cosigner key) {
    this.key = key;
  }

  /**
   * Makes a random key. Its name is the witness's, such as {@code witness.example.com}.
   *
   * @throws InvalidInputException if the name is empty, or has a space or "+"
   */
  public static WitnessPrivateKey generate(String name) {
    return new WitnessPrivateKey(Cosigner.generate(name));
  }

  /**
   * Reads a key as {@link #secretText()} gives it.
   *
   * @throws InvalidInputException if it is not one private key of a witness
   */
  public static WitnessPrivateKey parse(String text) {
    return new WitnessPrivateKey(
        Cosigner.parse(SavedText.clean(text, "the private key", Note.MAX_LENGTH).strip()));
  }

  /** Reads a key's file. It fails as {@link #parse} does. */
  public static WitnessPrivateKey read(Path file) {
    return SavedText.read(file, Note.MAX_LENGTH, WitnessPrivateKey::parse);
  }

  /** Writes the key to a new file, as {@link TrailPrivateKey#write} does. */
  public void write(Path file) {
    DurableFiles.createKeyFile(file, secretText() + '\n', true);
  }

  /** Returns the private key itself, as one line, for a secret store. Never log it. */
  public String secretText() {
    return key.secretText();
  }

  /** Returns the public key as one line, for the {@code witness} line of a {@link Policy}. */
  public String publicText() {
    return key.key().toString();
  }

  /**
   * Returns the signature line, with its line end, that says that this witness saw a checkpoint at
   * a time. Sign only one that extends all that this key has signed of that trail.
   */
  public String cosign(Checkpoint checkpoint, Instant time) {
    return checkpoint.head().note().lineBy(key.at(time));
  }

  /** Names the public key, and shows nothing secret. */
  @Override
  public String toString() {
    return "the private key of " + publicText();
  }
}
