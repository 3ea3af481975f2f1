package org.decisiontrail.internal.note;

/** A size, and the root hash that so many records must give. */
public interface TreeRoot {
  /** Returns how many records it covers. */
  long size();

  /** Returns their root hash. */
  byte[] root();
}
