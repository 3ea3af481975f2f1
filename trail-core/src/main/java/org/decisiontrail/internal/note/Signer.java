package org.decisiontrail.internal.note;

import java.util.function.UnaryOperator;

/** A trail's own key, and the means to make its signatures. */
public record Signer(VerifierKey key, UnaryOperator<byte[]> function) implements NoteSigner {
  @Override
  public byte[] sign(byte[] text) {
    return function.apply(text);
  }
}
