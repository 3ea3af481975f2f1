package org.decisiontrail.internal.recover;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.RecoveryChange.Kind;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.internal.encoding.RecordHasher;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.verify.ErasureNote;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.jspecify.annotations.Nullable;

/** One pass that decides what each record becomes, and hands on the new trail's rows in order. */
final class Rebuild {
  private static final byte[] ZERO_HASH = ThoughtRecord.ZERO_HASH.getBytes(US_ASCII);

  final Leaves leaves = new Leaves();
  final Changes changes;
  final Unexplained unexplained;

  private final Evidence evidence;
  private final Instructions instructions;
  private final Consumer<Row> out;
  private final RecordHasher hasher = new RecordHasher();
  private final Map<String, byte[]> newestHashes = new HashMap<>();
  private final Set<String> unseenIds;

  /** For each id that was carried over, a mark of the record that had it. */
  private final Fingerprints carried = new Fingerprints();

  /**
   * The task of each dropped row, by a mark of its id, until a record of that id is carried over.
   */
  private final Map<Long, String> lost = new LinkedHashMap<>();

  private final Fingerprints droppedRecords = new Fingerprints();
  private long size;

  Rebuild(Evidence evidence, Instructions instructions, boolean preview, Consumer<Row> out) {
    this.evidence = evidence;
    this.instructions = instructions;
    this.out = out;
    changes = new Changes(preview);
    unexplained = new Unexplained(evidence.orders());
    unseenIds = new TreeSet<>(Sets.union(instructions.drop(), instructions.keepErased()));
  }

  Rebuild run() {
    SignedPart signed = evidence.signed();
    carrySigned(signed.start(), signed.split());
    carrySigned(signed.damaged(), signed.size());
    for (Source source : evidence.sources()) {
      long firstUnsigned =
          source
              .leaves
              .positions()
              .filter(position -> !signed.holds(position, source.leaves.get(position)))
              .findFirst()
              .orElse(Long.MAX_VALUE);
      source.visit(
          Math.min(firstUnsigned, source.firstOdd()),
          Long.MAX_VALUE,
          record -> carry(record, source));
    }
    lost.values().forEach(task -> changes.tell(Kind.DROPPED, task));
    if (!unseenIds.isEmpty()) {
      throw new InvalidInputException(
          "no source has a record with the id "
              + Printable.quote(unseenIds.iterator().next())
              + ". "
              + Recoverer.REFUSED);
    }
    return this;
  }

  /** Returns how many records were carried over. */
  long size() {
    return size;
  }

  private void carrySigned(Source source, long end) {
    if (size == end) {
      return;
    }
    source.visit(
        size,
        end - 1,
        record -> {
          if (record.position() != size || !evidence.signed().holds(size, record.leaf())) {
            return; // A second row at one position, which is judged with the unsigned ones.
          }
          if (isNamed(instructions.drop(), record)) {
            throw new InvalidInputException(
                Rows.name(record.row())
                    + " is signed, so it cannot be dropped. "
                    + Recoverer.REFUSED);
          }
          Row row = withContent(record, source);
          if (row.bytes(Column.CONTENT) == null && Rows.isReserved(row)) {
            throw new DamageException(
                Rows.name(row)
                    + " is one of the trail's own, which are never emptied. It takes a copy that has its"
                    + " content (--copy), or a successor (--successor-of). "
                    + Recoverer.REFUSED);
          }
          emit(record, row, requireNonNull(record.leaf()));
        });
  }

  private void carry(Candidate record, Source source) {
    byte[] leaf = record.leaf();
    int holder = carried.get(record.row().bytes(Column.ID));
    boolean named = isNamed(instructions.drop(), record);
    if (leaf != null && (holder == markOf(leaf) || (record.sound() && droppedRecords.has(leaf)))) {
      return;
    }
    if (leaf == null) {
      drop(record, "malformed");
    } else if (!record.sound()) {
      drop(record, "no longer gives its leaf hash");
    } else if (holder != Fingerprints.ABSENT) {
      drop(record, "another record has its id");
    } else if (named) {
      drop(record, "dropped on request");
    } else {
      carrySound(record, leaf, source);
    }
  }

  private void carrySound(Candidate record, byte[] leaf, Source source) {
    Row row = withContent(record, source);
    String flaw = flawOf(record, row, source);
    if (flaw != null) {
      drop(record, flaw);
      return;
    }
    boolean beyondHead = record.position() >= source.rows().size().orElse(Long.MAX_VALUE);
    if (beyondHead || record.position() < evidence.signed().size()) {
      changes.add(
          Kind.DISPLACED,
          record,
          beyondHead
              ? "beyond the head"
              : record.position() < 0 ? "before the first position" : "at a signed position");
      if (Objects.equals(instructions.keepDisplaced(), false)) {
        drop(record, "displaced");
        return;
      }
      changes.tell(Kind.DISPLACED, Changes.taskOf(record));
    }
    byte[] newest = newestHashes.getOrDefault(Rows.requiredText(row, Column.TASK_ID), ZERO_HASH);
    if (Arrays.equals(newest, row.bytes(Column.PREV_HASH))) {
      emit(record, row, leaf);
      return;
    }
    Row linked = row.toBuilder().set(Column.PREV_HASH, newest).build();
    if (linked.bytes(Column.CONTENT) != null) {
      linked = linked.toBuilder().set(Column.HASH, hasher.hash(linked)).build();
    }
    changes.add(Kind.RELINKED, record, "what preceded it is gone or changed");
    changes.tell(Kind.RELINKED, Changes.taskOf(record));
    emit(record, linked, hasher.leafHash(linked));
  }

  /** Returns why a record that looks sound cannot be carried over, if it cannot. */
  private @Nullable String flawOf(Candidate record, Row row, Source source) {
    if (row.bytes(Column.CONTENT) == null) {
      if (Rows.isReserved(row)) {
        return "one of the trail's own, with its content lost";
      }
      boolean forged =
          !record.emptyInSource()
              && !staysErased(record)
              && evidence.contents().isWholeElsewhere(record, source);
      return forged ? "no longer gives its hash" : null;
    }
    if (!ErasureNote.isInTask(row)) {
      return null;
    }
    Orders.Order order = evidence.orders().of(row);
    if (order == null || !order.isTrusted()) {
      return "an erasure note that is unreadable or untrusted";
    }
    return order.fits(leaves::get) ? null : "an erasure note that no longer fits its positions";
  }

  private Row withContent(Candidate record, Source source) {
    return staysErased(record)
        ? record.row().toBuilder().set(Column.CONTENT, null).build()
        : evidence.contents().filled(record, source);
  }

  private boolean staysErased(Candidate record) {
    boolean named = isNamed(instructions.keepErased(), record);
    if (named && Rows.isReserved(record.row())) {
      throw new InvalidInputException(
          Rows.name(record.row())
              + " is one of the trail's own, which are never erased. "
              + Recoverer.REFUSED);
    }
    return named || evidence.orders().causeOf(record) != Fingerprints.ABSENT;
  }

  private void emit(Candidate record, Row row, byte[] leaf) {
    byte[] id = requireNonNull(row.bytes(Column.ID));
    carried.put(id, markOf(requireNonNull(record.leaf())));
    if (!lost.isEmpty()) {
      lost.remove(Fingerprints.of(id));
    }
    newestHashes.put(
        Rows.requiredText(row, Column.TASK_ID), requireNonNull(row.bytes(Column.HASH)));
    if (row.bytes(Column.CONTENT) == null) {
      reportEmpty(record);
    } else {
      reportWhole(record, row);
    }
    leaves.add(size, leaf);
    out.accept(Rows.at(size++, row.toBuilder().set(Column.LEAF_HASH, leaf).build()));
  }

  private void reportWhole(Candidate record, Row row) {
    Source damaged = evidence.signed().damaged();
    if (!damaged.hasUntouched(record) || !damaged.hasContentOf(record)) {
      changes.add(Kind.RESTORED, record, "missing or changed in the damaged trail");
    }
    if (evidence.contents().isEmptySomewhere(record)) {
      changes.add(
          Kind.REFILLED, record, "a source has no content for it, and no trusted note says why");
    }
    Orders.Order order = ErasureNote.isInTask(row) ? evidence.orders().of(row) : null;
    // A successor must verify with its own key alone.
    if (order != null
        && (instructions.successor()
            ? order.signers.contains(instructions.signer().key())
            : order.isTrusted())) {
      unexplained.cover(order);
    }
  }

  private void reportEmpty(Candidate record) {
    Source damaged = evidence.signed().damaged();
    int cause = evidence.orders().causeOf(record);
    unexplained.add(size, cause);
    if (cause < 0) {
      changes.add(
          Kind.EMPTIED,
          record,
          cause == Orders.UNTRUSTED
              ? "erased under an untrusted note"
              : isNamed(instructions.keepErased(), record)
                  ? "kept erased on request"
                  : "no source has its content");
      changes.tell(Kind.EMPTIED, Changes.taskOf(record));
    } else if (damaged.hasContentOf(record)) {
      changes.add(Kind.EMPTIED, record, "erased under a trusted note");
    } else if (!damaged.hasUntouched(record)) {
      changes.add(Kind.RESTORED, record, "missing or changed in the damaged trail");
    }
  }

  private void drop(Candidate record, String reason) {
    changes.add(Kind.DROPPED, record, reason);
    if (record.sound()) {
      droppedRecords.put(record.leaf(), 0);
    }
    byte[] id =
        Objects.requireNonNullElse(
            record.row().bytes(Column.ID), Longs.toByteArray(record.position()));
    String task = Changes.taskOf(record);
    if (task != null && !carried.has(id)) {
      lost.put(Fingerprints.of(id), task);
    }
  }

  private boolean isNamed(Set<String> ids, Candidate record) {
    String id = ids.isEmpty() ? null : Rows.text(record.row(), Column.ID);
    if (id == null || !ids.contains(id)) {
      return false;
    }
    unseenIds.remove(id);
    return true;
  }

  private static int markOf(byte[] leaf) {
    return ((int) Fingerprints.of(leaf)) >>> 1;
  }
}
