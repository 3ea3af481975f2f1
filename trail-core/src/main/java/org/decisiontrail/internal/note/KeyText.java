package org.decisiontrail.internal.note;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.shared.Unicode;

/** What a public and a private key are both written as: {@code name+id+base64(0x01, key)}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record KeyText(String name, String id, byte[] key) {
  static final String PRIVATE_PREFIX = "PRIVATE+KEY+";

  /** The signature type of Ed25519 in C2SP signed-note. */
  static final byte[] ED25519 = {1};

  static KeyText parse(String text, String what) {
    List<String> parts = Splitter.on('+').limit(3).splitToList(text);
    if (parts.size() != 3 || !parts.get(1).matches("[0-9a-fA-F]{8}")) {
      throw new InvalidInputException(what + " is not of the form NAME+ID+BASE64");
    }
    byte[] bytes = Tokens.readBase64(parts.get(2), what);
    if (bytes.length != 1 + Ed25519.KEY_BYTES || bytes[0] != ED25519[0]) {
      throw new InvalidInputException(what + " is cut off, or is not an Ed25519 key");
    }
    return new KeyText(
        parts.get(0),
        parts.get(1).toLowerCase(Locale.ROOT),
        Arrays.copyOfRange(bytes, 1, bytes.length));
  }

  static boolean isName(String name) {
    return !name.isEmpty()
        && Unicode.isWellFormed(name)
        && name.chars()
            .noneMatch(c -> c == '+' || Character.isSpaceChar(c) || Character.isISOControl(c));
  }

  /** Refuses this text unless its id is that of the key which it holds. */
  void requireIdOf(VerifierKey key, String what) {
    if (!id.equals(key.id())) {
      throw new InvalidInputException(what + " does not give its own id: it was changed");
    }
  }

  String format() {
    return name + '+' + id + '+' + Tokens.base64(Bytes.concat(ED25519, key));
  }
}
