package org.decisiontrail.internal.recover;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.decisiontrail.internal.encoding.RecordHasher;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.jspecify.annotations.Nullable;

/** Finds lost content in the other sources. It counts only if it gives the record's hash. */
final class Contents {
  private static final int CHANGED = 0;
  private static final int EMPTY = 1;
  private static final long WINDOW_BYTES = 8 << 20;

  private final List<Donor> donors = new ArrayList<>();
  private final Fingerprints lacking = new Fingerprints();
  private final RecordHasher hasher = new RecordHasher();

  Contents(List<Source> sources) {
    sources.forEach(source -> donors.add(new Donor(source)));
  }

  /** Takes each row of the first pass over each source. */
  void consider(Candidate candidate) {
    if (!candidate.hasContent() && donors.size() > 1 && !isEmptySomewhere(candidate)) {
      lacking.put(candidate.row().bytes(Column.HASH), candidate.emptyInSource() ? EMPTY : CHANGED);
    }
  }

  boolean isEmptySomewhere(Candidate record) {
    return lacking.get(record.row().bytes(Column.HASH)) == EMPTY;
  }

  /** Returns the record's row with its content, or with null if no source has that. */
  Row filled(Candidate record, Source own) {
    if (record.hasContent()) {
      return record.row();
    }
    for (Donor donor : donors) {
      if (!donor.source.equals(own)) {
        for (long position : donor.placesOf(record)) {
          byte[] content = donor.contentAt(position);
          Row trial = record.row().toBuilder().set(Column.CONTENT, content).build();
          if (content != null && hasher.givesItsHash(trial)) {
            return trial;
          }
        }
      }
    }
    return record.row();
  }

  /**
   * Returns whether another source has a whole record of this hash, so that this one is a forgery.
   */
  boolean isWholeElsewhere(Candidate record, Source own) {
    return donors.stream()
        .anyMatch(
            donor ->
                !donor.source.equals(own) && donor.index().has(record.row().bytes(Column.HASH)));
  }

  private final class Donor {
    final Source source;
    private final List<Long> positions = new ArrayList<>();
    private final Map<Long, byte @Nullable []> window = new HashMap<>();
    private long windowStart;
    private long windowEnd = -1;
    private @Nullable Fingerprints index;

    Donor(Source source) {
      this.source = source;
    }

    /**
     * Returns where the record's hash stands here, and its own position in case that was edited.
     */
    List<Long> placesOf(Candidate record) {
      int found = index().get(record.row().bytes(Column.HASH));
      return found == Fingerprints.ABSENT
          ? List.of(record.position())
          : List.of(positions.get(found));
    }

    Fingerprints index() {
      if (index == null) {
        Fingerprints made = new Fingerprints();
        source.visit(
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            candidate -> {
              byte[] hash = candidate.row().bytes(Column.HASH);
              if (candidate.hasContent() && lacking.has(hash)) {
                made.put(hash, positions.size());
                positions.add(candidate.position());
              }
            });
        index = made;
      }
      return index;
    }

    /** A file is read from its start for each look-up, so one look-up keeps what follows too. */
    byte @Nullable [] contentAt(long position) {
      if (position < windowStart || position > windowEnd) {
        window.clear();
        windowStart = position;
        windowEnd = source.hasIndexOfPositions() ? position : Long.MAX_VALUE;
        AtomicLong bytes = new AtomicLong();
        source
            .rows()
            .scan(
                Scan.all().from(position).through(windowEnd),
                row -> {
                  byte[] content = row.bytes(Column.CONTENT);
                  if (content != null
                      && (row.position() == position || lacking.has(row.bytes(Column.HASH)))) {
                    window.put(row.position(), content);
                    if (bytes.addAndGet(content.length + 100L) > WINDOW_BYTES) {
                      windowEnd = row.position();
                    }
                  }
                  return row.position() < windowEnd;
                });
      }
      return window.get(position);
    }
  }
}
