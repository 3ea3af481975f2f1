package org.decisiontrail.cli.command;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.shared.SavedText;

/** A public key as key services and OpenSSL write it. */
final class PemKey {
  private static final int MAX_BYTES = 1 << 20;
  private static final String BEGIN = "-----BEGIN PUBLIC KEY-----";
  private static final String END = "-----END PUBLIC KEY-----";

  private PemKey() {}

  static PublicKey read(Path file) {
    return SavedText.read(file, MAX_BYTES, PemKey::parse);
  }

  private static PublicKey parse(String text) {
    Subcommand.refuseIf(
        text.contains("PRIVATE KEY-----"),
        "this is a private key; give its public key (openssl pkey -pubout)");
    int start = text.indexOf(BEGIN);
    int end = text.indexOf(END, start + BEGIN.length());
    Subcommand.refuseIf(start < 0 || end < 0, "expected a key from " + BEGIN + " to " + END);
    Subcommand.refuseIf(text.indexOf(BEGIN, end) >= 0, "it holds more than one key");
    try {
      byte[] encoded = Base64.getMimeDecoder().decode(text.substring(start + BEGIN.length(), end));
      return KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(encoded));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new InvalidInputException("the key is cut off, or is not an Ed25519 key");
    }
  }
}
