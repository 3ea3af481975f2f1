package org.decisiontrail.internal.read;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Query;
import org.decisiontrail.TaskSummary;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.encoding.Timestamps;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.Unicode;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Narrowing;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;

/** Reads records as they are stored, without verifying them. */
public final class Listing {
  private Listing() {}

  /** Returns the first row that a scan visits. */
  public static Optional<Row> first(Snapshot snapshot, Scan scan) {
    List<Row> found = new ArrayList<>(1);
    snapshot.scan(scan, row -> !found.add(row));
    return found.stream().findFirst();
  }

  /** Returns the row that has an id. */
  public static Optional<Row> byId(Snapshot snapshot, String id) {
    // A driver would look for "?" in place of an unpaired surrogate.
    return Unicode.isWellFormed(id)
        ? first(snapshot, Scan.all().where(Column.ID, id))
        : Optional.empty();
  }

  /** Returns the row that has an id, or throws {@link InvalidInputException}. */
  public static Row requireId(Snapshot snapshot, String id) {
    return byId(snapshot, id)
        .orElseThrow(
            () -> new InvalidInputException("no record has the id " + Printable.quote(id)));
  }

  /** Hands a query's records to a visitor until it returns false, and returns how many it got. */
  public static long visit(Snapshot snapshot, Query query, Predicate<ThoughtRecord> visitor) {
    Scan scan = scanOf(snapshot, query);
    long limit = query.limit().orElse(Long.MAX_VALUE);
    AtomicLong count = new AtomicLong();
    if (limit > 0) {
      snapshot.scan(
          scan,
          row -> {
            if (!Timestamps.isWithin(row, query.since(), query.until())) {
              Rows.requireRecord(row);
              return true;
            }
            boolean more = count.incrementAndGet() < limit;
            return visitor.test(Rows.toRecord(row)) && more;
          });
    }
    return count.get();
  }

  /** Returns every task, in order of its first record. */
  public static List<TaskSummary> tasks(Snapshot snapshot) {
    return Tasks.of(snapshot);
  }

  /** Returns a scan narrowed to a column's value, if there is one. */
  public static Scan where(Scan scan, Column column, Optional<?> value) {
    return value.map(present -> scan.where(column, present.toString())).orElse(scan);
  }

  /** Refuses a blank id that found nothing: it is an unset variable. Only imports can have one. */
  public static void refuseBlank(Column column, Optional<String> id) {
    if (id.filter(CharMatcher.whitespace()::matchesAllOf).isPresent()) {
      throw new InvalidInputException("\"" + column + "\" is blank");
    }
  }

  private static Scan scanOf(Snapshot snapshot, Query query) {
    Scan scan = query.newestFirst() ? Scan.all().descending() : Scan.all();
    scan = scan.narrowed(Narrowing.none().within(query.since(), query.until()));
    scan = where(scan, Column.TASK_ID, query.taskId());
    scan = where(scan, Column.AGENT_ID, query.agentId());
    scan = where(scan, Column.TYPE, query.type());
    scan = where(scan, Column.SESSION_ID, query.sessionId());
    if (query.after().isEmpty()) {
      return scan;
    }
    String id = query.after().get();
    long position =
        byId(snapshot, id)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "\"after\" is " + Printable.quote(id) + ", which is no record's id"))
            .position();
    return query.newestFirst() ? scan.through(position - 1) : scan.from(position + 1);
  }
}
