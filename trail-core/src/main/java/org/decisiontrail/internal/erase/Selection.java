package org.decisiontrail.internal.erase;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.decisiontrail.DamageException;
import org.decisiontrail.Erasure;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.SourceKind;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.encoding.Timestamps;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.read.ContentFilter;
import org.decisiontrail.internal.read.Listing;
import org.decisiontrail.internal.verify.Checks;
import org.decisiontrail.internal.verify.ErasureNote;
import org.decisiontrail.internal.verify.Erasures;
import org.decisiontrail.internal.verify.Inspection;
import org.decisiontrail.internal.verify.Scope;
import org.decisiontrail.internal.verify.Verifier;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Narrowing;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * What an erasure would do to one snapshot. Making it checks each selected record and changes none.
 */
public final class Selection {
  private static final int NAMED_IDS = 100;
  private static final int IDS_PER_FILTER = 1000;
  private static final String REFUSED = "nothing was erased";

  /** The records of one note. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Chunk(ErasureNote.Unsigned note, long lastPosition, byte[] lastLeafHash) {}

  private final Erasure erasure;
  private final Set<String> ids;
  private final Scan filter;
  private final ContentFilter content;
  private final Supplier<Erasures> signedByThisKey;

  private final List<List<Chunk>> transactions = new ArrayList<>();
  private final List<Chunk> chunks = new ArrayList<>();
  private final List<String> firstIds = new ArrayList<>();
  private ErasureNote.Builder note;
  private @Nullable Inspection last;
  private long erased;
  private long signedAgain;
  private long skipped;

  /** Selects, or refuses the erasure for a record that it names or that is broken. */
  public Selection(Snapshot snapshot, Erasure erasure, VerifierKey key) {
    this.erasure = erasure;
    ids = erasure.ids();
    content = new ContentFilter(null, erasure.labels());
    note = new ErasureNote.Builder(erasure.reason());
    filter =
        Listing.where(
            Listing.where(Scan.all(), Column.TASK_ID, erasure.taskId()),
            Column.SESSION_ID,
            erasure.sessionId());
    // Checking every note's signature is dear, and most erasures meet no erased record.
    signedByThisKey = Suppliers.memoize(() -> new Erasures(snapshot, 0, Set.of(key)));
    // Any key's erasure counts here, so that a new key can sign again what an old one erased.
    new Verifier(
            snapshot, SourceKind.TRAIL, new Checks(List.of(), Set.of(), false, erasure.progress()))
        .requireIntact(
            new Scope(candidates(snapshot), this::isSelected, false),
            "a broken record is evidence, so " + REFUSED,
            this::consider);
    endTransaction();
    if (erased + signedAgain + skipped == 0) {
      Listing.refuseBlank(Column.TASK_ID, erasure.taskId());
      Listing.refuseBlank(Column.SESSION_ID, erasure.sessionId());
    }
  }

  /** Returns how many records lose their content. */
  public long erased() {
    return erased;
  }

  /** Returns how many had lost it under another key. */
  public long signedAgain() {
    return signedAgain;
  }

  /** Returns how many had lost it under this key. */
  public long skipped() {
    return skipped;
  }

  /** Returns the ids of the first records that the notes cover. */
  public List<String> firstIds() {
    return List.copyOf(firstIds);
  }

  /** Returns the notes of each transaction, which takes up to 10,000 records. */
  List<List<Chunk>> transactions() {
    return transactions;
  }

  /** Returns the narrowest scan that has every record that may be selected. */
  private Scan candidates(Snapshot snapshot) {
    List<Long> named = new ArrayList<>();
    for (String id : ids) {
      Row row = Listing.requireId(snapshot, id);
      Rows.requireRecord(row);
      if (Rows.isReserved(row)) {
        throw new InvalidInputException(
            Rows.name(row) + " is one of the trail's own, which are never erased; " + REFUSED);
      }
      named.add(row.position());
    }
    if (ids.isEmpty()) {
      return filter.narrowed(
          Narrowing.none().within(Optional.empty(), erasure.before()).holding(content.fragments()));
    }
    return ids.size() <= IDS_PER_FILTER
        ? Scan.all().where(Column.ID, ids)
        : Scan.all().narrowed(Narrowing.none().at(named));
  }

  private void consider(Inspection inspection) {
    Row row = inspection.row();
    if (row.position() < 0) {
      throw new DamageException(Rows.name(row) + " was planted; " + REFUSED);
    }
    if (row.bytes(Column.CONTENT) != null) {
      erased++;
    } else if (signedByThisKey.get().pass(inspection) == Erasures.Cover.TRUSTED) {
      skipped++;
      return;
    } else {
      signedAgain++;
    }
    if (firstIds.size() < NAMED_IDS) {
      firstIds.add(Rows.requiredText(row, Column.ID));
    }
    note.add(row.position(), requireNonNull(inspection.leafHash()));
    last = inspection;
    if ((erased + signedAgain) % ErasureNote.MAX_RECORDS == 0) {
      endTransaction();
    } else if (note.isFull()) {
      endChunk();
    }
  }

  private boolean isSelected(Row row) {
    return filter.matches(row)
        && (ids.isEmpty() || ids.contains(Rows.requiredText(row, Column.ID)))
        && !(erasure.alreadyErased() && row.bytes(Column.CONTENT) != null)
        && !Rows.isReserved(row)
        && Timestamps.isWithin(row, Optional.empty(), erasure.before())
        && content.matches(row);
  }

  private void endTransaction() {
    endChunk();
    if (!chunks.isEmpty()) {
      transactions.add(List.copyOf(chunks));
      chunks.clear();
    }
  }

  private void endChunk() {
    if (last != null) {
      byte[] leafHash = requireNonNull(last.leafHash());
      chunks.add(new Chunk(note.build(), last.row().position(), leafHash));
      note = new ErasureNote.Builder(erasure.reason());
      last = null;
    }
  }
}
