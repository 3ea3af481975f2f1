package org.decisiontrail.internal.note;

import java.security.PublicKey;
import org.jspecify.annotations.Nullable;

/** A named Ed25519 public key. Immutable. */
public final class VerifierKey implements NoteVerifier {

  private final String name;
  private final String id;
  private final String text;
  private final PublicKey key;

  /** Creates a key from its 32 raw bytes. */
  public VerifierKey(String name, byte[] raw) {
    KeyText parts = KeyText.ofPublic(name, KeyText.Type.TRAIL, raw);
    this.name = name;
    id = parts.id();
    text = parts.format();
    key = Ed25519.publicKey(raw);
  }

  /** Reads one key, with nothing around it. */
  public static VerifierKey parse(String text) {
    KeyText parts = KeyText.parsePublic(text, KeyText.Type.TRAIL);
    return new VerifierKey(parts.name(), parts.key());
  }

  /** Returns what is the same for this key under any name or type. */
  public PublicKey raw() {
    return key;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public boolean verifies(byte[] message, byte[] signature) {
    return Ed25519.verify(key, message, signature);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VerifierKey that && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** Returns what {@link #parse} reads. */
  @Override
  public String toString() {
    return text;
  }
}
