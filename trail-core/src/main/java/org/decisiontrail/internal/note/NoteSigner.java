package org.decisiontrail.internal.note;

/** The means to make one key's signatures of notes. */
public interface NoteSigner {
  /** Returns the public key. */
  NoteVerifier key();

  /** Returns what follows the key's id in its signature line. */
  byte[] sign(byte[] text);
}
