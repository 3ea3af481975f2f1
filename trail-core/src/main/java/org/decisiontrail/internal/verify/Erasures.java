package org.decisiontrail.internal.verify;

import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.decisiontrail.Finding;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Reason;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.note.Tokens;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.tree.Sha256;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot's erasure notes, held against its rows as they go by in ascending order. Each note
 * costs its own runs of positions and one digest, however many rows it covers.
 */
public final class Erasures {
  /** What accounts for a row's lost content. */
  public enum Cover {
    /** Nothing, or the row has its content. */
    NONE,
    /** Only notes that no trusted key signed. */
    UNTRUSTED,
    /** A note that counts. */
    TRUSTED
  }

  private static final class Order {
    final PositionSet.Cursor cursor;
    final byte[] signedDigest;
    final boolean counts;
    final MessageDigest digest = Sha256.newDigest();
    long stillHasContent = -1;

    Order(ErasureNote note, boolean counts) {
      cursor = note.positions().cursor();
      signedDigest = note.digest();
      this.counts = counts;
    }
  }

  private final Map<Long, Order> orders = new HashMap<>();
  private final Map<Long, String> refused = new HashMap<>();
  private final Queue<Order> byNextPosition =
      new PriorityQueue<>(Comparator.comparingLong(order -> order.cursor.position()));

  /** Reads the notes from a position on. With no trusted key, a note counts whoever signed it. */
  public Erasures(Snapshot snapshot, long from, Set<VerifierKey> trusted) {
    snapshot.scan(
        Scan.all().from(from).where(Column.TASK_ID, ErasureNote.TASK),
        row -> {
          read(row, trusted);
          return true;
        });
  }

  /** Takes the next row, and returns what accounts for its lost content. */
  public Cover pass(Inspection inspection) {
    Row row = inspection.row();
    long position = row.position();
    Cover cover = Cover.NONE;
    skipTo(position);
    while (position != PositionSet.Cursor.END && nextCovered() == position) {
      Order order = byNextPosition.element();
      if (inspection.leafHash() != null) {
        order.digest.update(inspection.leafHash());
      }
      if (row.bytes(Column.CONTENT) != null && order.stillHasContent < 0) {
        order.stillHasContent = position;
      }
      cover = order.counts || cover == Cover.TRUSTED ? Cover.TRUSTED : Cover.UNTRUSTED;
      advanceFirst(position + 1);
    }
    return row.bytes(Column.CONTENT) == null && !Rows.isReserved(row) ? cover : Cover.NONE;
  }

  /** Returns the lowest covered position that has not gone by, or {@link Long#MAX_VALUE}. */
  long nextCovered() {
    Order first = byNextPosition.peek();
    return first == null ? PositionSet.Cursor.END : first.cursor.position();
  }

  /** Gives up on the rows below a position. A note that covers one will not get its digest. */
  void skipTo(long position) {
    while (nextCovered() < position) {
      advanceFirst(position);
    }
  }

  /** Returns the finding of an erasure record, once every row that it covers has gone by. */
  @Nullable Finding judge(Row row) {
    Order order = orders.remove(row.position());
    if (order == null) {
      String cause = refused.getOrDefault(row.position(), "the store's index does not list it");
      return mismatch(row, "it is no valid erasure note: " + cause).build();
    }
    byte[] digest = order.digest.digest();
    if (!Arrays.equals(digest, order.signedDigest)) {
      return mismatch(row, "the records at its positions are not those that its note was made for")
          .expected(Tokens.base64(order.signedDigest))
          .actual(Tokens.base64(digest))
          .build();
    }
    if (order.stillHasContent >= 0) {
      String detail = "it erased position " + order.stillHasContent + ", which has content again";
      return mismatch(row, detail).build();
    }
    return null;
  }

  /** Returns whether the store's index gave a note that no row of the pass has held. */
  boolean hasUnjudged() {
    return !orders.isEmpty();
  }

  private void read(Row row, Set<VerifierKey> trusted) {
    try {
      ErasureNote note = ErasureNote.parse(Rows.requiredText(row, Column.CONTENT), row.position());
      Order order = new Order(note, trusted.isEmpty() || !note.note().signers(trusted).isEmpty());
      orders.put(row.position(), order);
      byNextPosition.add(order);
    } catch (InvalidInputException | UntrustedException e) {
      refused.put(row.position(), String.valueOf(e.getMessage()));
    }
  }

  private void advanceFirst(long target) {
    Order order = byNextPosition.remove();
    order.cursor.seek(target);
    if (order.cursor.position() != PositionSet.Cursor.END) {
      byNextPosition.add(order);
    }
  }

  private static Finding.Builder mismatch(Row row, String detail) {
    return Findings.about(row, Reason.ERASURE_MISMATCH, detail);
  }
}
