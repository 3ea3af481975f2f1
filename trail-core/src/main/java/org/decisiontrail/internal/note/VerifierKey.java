package org.decisiontrail.internal.note;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import java.security.PublicKey;
import java.util.HexFormat;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.tree.Sha256;
import org.jspecify.annotations.Nullable;

/** A named Ed25519 public key. Immutable. */
public final class VerifierKey implements NoteVerifier {
  static final int ID_BYTES = 4;
  private static final int MAX_NAME_BYTES = 1024;
  private static final String WHAT = "the public key";

  private final String name;
  private final String id;
  private final String text;
  private final PublicKey key;

  /** Creates a key from its 32 raw bytes. */
  public VerifierKey(String name, byte[] raw) {
    if (!KeyText.isName(name) || Utf8.encodedLength(name) > MAX_NAME_BYTES) {
      throw new InvalidInputException(
          "a key's name must have 1 to 1,024 bytes and no space, control character or \"+\","
              + " as in example.com/payments");
    }
    byte[] named = Bytes.concat((name + '\n').getBytes(UTF_8), KeyText.ED25519, raw);
    this.name = name;
    id = HexFormat.of().formatHex(Sha256.newDigest().digest(named), 0, ID_BYTES);
    text = new KeyText(name, id, raw).format();
    key = Ed25519.publicKey(raw);
  }

  /** Reads one key, with nothing around it. */
  public static VerifierKey parse(String text) {
    if (text.contains(KeyText.PRIVATE_PREFIX)) {
      throw new InvalidInputException("this is a private key; give the public key instead");
    }
    KeyText parts = KeyText.parse(text, WHAT);
    VerifierKey key = new VerifierKey(parts.name(), parts.key());
    parts.requireIdOf(key, WHAT);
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
