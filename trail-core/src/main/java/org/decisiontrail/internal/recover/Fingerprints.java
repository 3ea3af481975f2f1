package org.decisiontrail.internal.recover;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/**
 * A map from bytes to numbers that keeps 12 bytes an entry: only a 64-bit hash of each key. That
 * hash has a random secret, so nobody can prepare two keys that collide.
 */
final class Fingerprints {
  static final int ABSENT = Integer.MIN_VALUE;

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final HashFunction HASH = Hashing.sipHash24(RANDOM.nextLong(), RANDOM.nextLong());

  private long[] keys = new long[16];
  private int[] values = new int[16];
  private int size;

  int get(byte @Nullable [] key) {
    if (key == null || size == 0) {
      return ABSENT;
    }
    int slot = slotOf(of(key));
    return keys[slot] == 0 ? ABSENT : values[slot];
  }

  boolean has(byte @Nullable [] key) {
    return get(key) != ABSENT;
  }

  void put(byte @Nullable [] key, int value) {
    if (key != null) {
      put(of(key), value);
    }
  }

  private void put(long print, int value) {
    int slot = slotOf(print);
    values[slot] = value;
    if (keys[slot] == 0) {
      keys[slot] = print;
      if (++size > keys.length / 4 * 3) {
        grow();
      }
    }
  }

  /** Returns a number that stands for a key, and is never 0. */
  static long of(byte[] key) {
    return HASH.hashBytes(key).asLong() | Long.MIN_VALUE;
  }

  private int slotOf(long print) {
    int slot = (int) print & (keys.length - 1);
    while (keys[slot] != 0 && keys[slot] != print) {
      slot = (slot + 1) & (keys.length - 1);
    }
    return slot;
  }

  private void grow() {
    long[] oldKeys = keys;
    int[] oldValues = values;
    keys = new long[2 * oldKeys.length];
    values = new int[keys.length];
    size = 0;
    for (int i = 0; i < oldKeys.length; i++) {
      if (oldKeys[i] != 0) {
        put(oldKeys[i], oldValues[i]);
      }
    }
  }
}
