package org.decisiontrail.internal.note;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.time.Instant;
import org.decisiontrail.InvalidInputException;

/** A witness's private key. Immutable. */
public final class Cosigner {
  private final SeedKey seed;
  private final CosignatureKey key;

  private Cosigner(SeedKey seed) {
    this.seed = seed;
    key = new CosignatureKey(seed.publicText());
  }

  /** Returns a new random key. */
  public static Cosigner generate(String name) {
    return new Cosigner(SeedKey.generate(name, KeyText.Type.WITNESS));
  }

  /** Reads one key, with nothing around it. */
  public static Cosigner parse(String text) {
    return new Cosigner(SeedKey.parse(text, KeyText.Type.WITNESS));
  }

  /** Returns the public key. */
  public CosignatureKey key() {
    return key;
  }

  /** Returns what {@link #parse} reads. */
  public String secretText() {
    return seed.secretText();
  }

  /** Returns the signer that says that it saw a note at a time. */
  public NoteSigner at(Instant time) {
    long seconds = time.getEpochSecond();
    if (seconds <= 0) {
      throw new InvalidInputException("a cosignature's time must be after 1970");
    }
    return new NoteSigner() {
      @Override
      public NoteVerifier key() {
        return key;
      }

      @Override
      public byte[] sign(byte[] text) {
        return Bytes.concat(
            Longs.toByteArray(seconds), seed.sign(CosignatureKey.message(seconds, text)));
      }
    };
  }
}
