package org.decisiontrail.internal.note;

/** A public key of any kind that signs notes. */
public interface NoteVerifier {
  /** Returns the name that its signature lines bear. */
  String name();

  /** Returns its four-byte id, in lowercase hexadecimal. */
  String id();

  /** Returns whether what follows the id in a signature line is this key's signature of a text. */
  boolean verifies(byte[] text, byte[] signature);
}
