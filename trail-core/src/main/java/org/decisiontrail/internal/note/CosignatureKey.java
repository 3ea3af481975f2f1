package org.decisiontrail.internal.note;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.security.PublicKey;
import java.time.Instant;
import java.util.Arrays;

/** A witness's public key (C2SP tlog-cosignature). Its signatures also give a time. Immutable. */
public final class CosignatureKey implements NoteVerifier {
  private final KeyText text;
  private final PublicKey key;

  CosignatureKey(KeyText text) {
    this.text = text;
    key = Ed25519.publicKey(text.key());
  }

  /** Reads one key, with nothing around it. */
  public static CosignatureKey parse(String text) {
    return new CosignatureKey(KeyText.parsePublic(text, KeyText.Type.WITNESS));
  }

  /** Returns the time of a signature that {@link #verifies} has accepted. */
  public static Instant timeOf(byte[] signature) {
    return Instant.ofEpochSecond(
        Math.min(Longs.fromByteArray(signature), Instant.MAX.getEpochSecond()));
  }

  static byte[] message(long seconds, byte[] text) {
    return Bytes.concat(("cosignature/v1\ntime " + seconds + '\n').getBytes(US_ASCII), text);
  }

  /** Returns what is the same for this key under any name or type. */
  public PublicKey raw() {
    return key;
  }

  @Override
  public String name() {
    return text.name();
  }

  @Override
  public String id() {
    return text.id();
  }

  @Override
  public boolean verifies(byte[] signed, byte[] signature) {
    long seconds = signature.length > Long.BYTES ? Longs.fromByteArray(signature) : 0;
    return seconds > 0
        && Ed25519.verify(
            key,
            message(seconds, signed),
            Arrays.copyOfRange(signature, Long.BYTES, signature.length));
  }

  /** Returns what {@link #parse} reads. */
  @Override
  public String toString() {
    return text.format();
  }
}
