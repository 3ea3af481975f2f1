package org.decisiontrail.internal.verify;

import java.io.ByteArrayOutputStream;
import java.util.StringJoiner;
import java.util.stream.LongStream;

/** Ascending positions, kept as runs of a few bytes each. Immutable. */
public final class PositionSet {
  /** For each run, its distance from the last and its length less one, as base-128 numbers. */
  private final byte[] runs;

  private PositionSet(byte[] runs) {
    this.runs = runs;
  }

  /** Returns a cursor at the lowest position. */
  Cursor cursor() {
    return new Cursor();
  }

  /** Returns every position. */
  public long[] toArray() {
    LongStream.Builder positions = LongStream.builder();
    for (Cursor at = cursor(); at.position != Cursor.END; at.seek(at.position + 1)) {
      positions.add(at.position);
    }
    return positions.build().toArray();
  }

  /** Returns the positions as an erasure note has them: {@code 3,7-9}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    for (Cursor at = cursor(); at.position != Cursor.END; at.seek(at.last + 1)) {
      text.add(runText(at.position, at.last));
    }
    return text.toString();
  }

  private static String runText(long first, long last) {
    return first == last ? Long.toString(first) : first + "-" + last;
  }

  /** Walks the positions upward. */
  final class Cursor {
    static final long END = Long.MAX_VALUE;

    private int offset;
    private long position;
    private long last = -1;

    private Cursor() {
      seek(0);
    }

    /** Returns the current position, or {@link #END} after the last. */
    long position() {
      return position;
    }

    /** Moves to the lowest position that is not below the target. */
    void seek(long target) {
      while (last < target) {
        if (offset == runs.length) {
          position = END;
          return;
        }
        position = last + readNumber();
        last = position + readNumber();
      }
      position = Math.max(position, target);
    }

    private long readNumber() {
      long number = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = runs[offset++];
        number |= (next & 0x7FL) << shift;
        if (next >= 0) {
          return number;
        }
      }
    }
  }

  /** Takes positions, from 0 up and in ascending order. */
  public static final class Builder {
    private final ByteArrayOutputStream runs = new ByteArrayOutputStream();
    private long written = -1;
    private int writtenText;
    private long first = -1;
    private long last = -1;

    /** Adds the positions from one to another, both included. */
    public void add(long from, long through) {
      if (first < 0 || from != last + 1) {
        endRun();
        first = from;
      }
      last = through;
    }

    /** Returns the length of the set's text so far, with a comma after it. */
    public int textLength() {
      return writtenText + (first < 0 ? 0 : runText(first, last).length() + 1);
    }

    /** Returns the set. */
    public PositionSet build() {
      endRun();
      return new PositionSet(runs.toByteArray());
    }

    private void endRun() {
      if (first >= 0) {
        writtenText = textLength();
        writeNumber(first - written);
        writeNumber(last - first);
        written = last;
        first = -1;
      }
    }

    private void writeNumber(long number) {
      long rest = number;
      for (; rest > 0x7F; rest >>>= 7) {
        runs.write((int) rest | 0x80);
      }
      runs.write((int) rest);
    }
  }
}
