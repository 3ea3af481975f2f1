package org.decisiontrail.jdbc.postgres;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.jdbc.sql.Dialect;
import org.decisiontrail.jdbc.sql.Head;
import org.decisiontrail.jdbc.sql.Session;
import org.decisiontrail.jdbc.sql.Tables;
import org.decisiontrail.jdbc.sql.Where;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.TaskSpan;
import org.decisiontrail.spi.Transaction;

/** A trail's tables within one PostgreSQL transaction. */
public final class PostgresTables extends Tables {
  /** Keeps a statement far below the protocol's limit of 1 GB, and its copies small. */
  private static final int BYTES_PER_INSERT = 8 << 20;

  /** Texts travel as bytes, so that nothing on the way can replace any. */
  private static final String UNNEST =
      COLUMNS.stream()
              .map(column -> isText(column) ? "convert_from(" + column + ", 'UTF8')" : "" + column)
              .collect(Collectors.joining(", ", "SELECT seq, ", " FROM unnest(?::bigint[]"))
          + ", ?::bytea[]".repeat(COLUMNS.size())
          + ") AS given (seq, "
          + COLUMN_NAMES
          + ")";

  /** An upload may be as slow as 100 kB a second. */
  private static final int BYTES_PER_MILLISECOND = 100;

  private enum Use {
    OWN_READ,
    JOINED_READ,
    WRITE
  }

  private final PostgresSession postgres;
  private final PostgresSchema schema;
  private final Use use;
  private final PostgresChanges changes;

  private PostgresTables(
      PostgresSession session, PostgresSchema schema, Use use, PostgresChanges changes) {
    super(session, schema.errors(), schema.nodes(session));
    postgres = session;
    this.schema = schema;
    this.use = use;
    this.changes = changes;
  }

  /** Runs work on one snapshot, after statements that travel with the first read. */
  public static <T> T read(
      PostgresSession session, PostgresSchema schema, String setUp, Function<Snapshot, T> work)
      throws SQLException {
    return new PostgresTables(session, schema, Use.OWN_READ, new PostgresChanges(schema))
        .readAfter(setUp + "SAVEPOINT trail_read; ", work);
  }

  /** Runs work between whose reads the caller may write on the same connection. */
  static <T> T readJoined(
      PostgresSession session, PostgresSchema schema, Function<Snapshot, T> work)
      throws SQLException {
    return new PostgresTables(session, schema, Use.JOINED_READ, new PostgresChanges(schema))
        .readAfter("", work);
  }

  /** Runs work within a transaction that holds the lock, and notes what it changes. */
  public static <T> T write(
      PostgresSession session,
      PostgresSchema schema,
      long size,
      PostgresChanges changes,
      Function<Transaction, T> work) {
    return new PostgresTables(session, schema, Use.WRITE, changes).run(OptionalLong.of(size), work);
  }

  private <T> T readAfter(String setUp, Function<Snapshot, T> work) throws SQLException {
    String sql = setUp + "SELECT pg_backend_pid(); SELECT format, size FROM " + schema.head();
    OptionalLong size;
    try {
      size =
          step(
              Duration.ZERO,
              () ->
                  session.pipeline(
                      sql,
                      List.of(),
                      results -> {
                        postgres.servedBy(results.nextRow().getInt(1));
                        return Head.size(results.next(), errors);
                      }));
    } catch (SQLException e) {
      if (!((errors.isAltered(e) || errors.isCorrupt(e)) && recover())) {
        throw e;
      }
      size = OptionalLong.empty();
    }
    return run(size, work);
  }

  /** Reads with none of the caller's code within, so that a failure undoes nothing of theirs. */
  private <T> T step(Duration allowance, Session.Work<T> work) throws SQLException {
    Session.Work<T> limited = () -> postgres.allowing(allowance, work);
    return use == Use.JOINED_READ ? session.undoingFailure(limited) : limited.run();
  }

  /** Returns how long an honest server may be silent while it goes through the whole trail. */
  private Duration wholeTrail() {
    return Duration.ofMillis(Math.min(size().orElse(Integer.MAX_VALUE), Integer.MAX_VALUE));
  }

  /** Any error aborts the transaction, and a COMMIT after that would only roll back. */
  @Override
  public boolean recover() {
    try {
      if (use == Use.OWN_READ) {
        session.run("ROLLBACK TO SAVEPOINT trail_read");
      }
      return use != Use.WRITE;
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public void visit(Scan scan, Predicate<Row> visitor) throws SQLException {
    Duration allowance = Where.maySkipManyRows(scan) ? wholeTrail() : Duration.ZERO;
    PostgresScan.Steps steps =
        new PostgresScan.Steps() {
          @Override
          public <T> T take(Session.Work<T> work) throws SQLException {
            return step(allowance, () -> session.exchange(work));
          }
        };
    new PostgresScan(session, schema.records(), steps).visit(scan, visitor);
  }

  @Override
  public List<TaskSpan> spans() throws SQLException {
    return step(wholeTrail(), () -> spansIn(schema.records(), Dialect.POSTGRESQL));
  }

  @Override
  public Map<String, byte[]> newestHashes(Set<String> taskIds) {
    // A range, not an equality: or the planner may walk the whole trail back to find a rare task.
    String sql =
        "SELECT asked.task, CASE WHEN octet_length(hash) <= "
            + Column.HASH.maxBytes()
            + " THEN hash ELSE '' END FROM unnest(?::text[]) AS asked (task),"
            + " LATERAL (SELECT hash FROM "
            + schema.records()
            + " WHERE task_id BETWEEN asked.task AND asked.task"
            + " ORDER BY task_id DESC, seq DESC LIMIT 1) newest";
    Object tasks = PostgresScan.storable(taskIds).toArray(String[]::new);
    return reading(
        () ->
            session.query(
                sql,
                List.of(tasks),
                rows -> {
                  Map<String, byte[]> hashes = new HashMap<>();
                  while (rows.next()) {
                    hashes.put(rows.getString(1), rows.getBytes(2));
                  }
                  return hashes;
                }));
  }

  @Override
  public void insert(List<Row> rows, long newSize) throws SQLException {
    int from = 0;
    do {
      int until = from;
      long bytes = 0;
      for (; until < rows.size() && bytes < BYTES_PER_INSERT; until++) {
        bytes += storableBytes(rows.get(until));
      }
      insertAtOnce(rows.subList(from, until), newSize - rows.size() + until, bytes);
      from = until;
    } while (from < rows.size());
    changes.appended(rows.size(), newSize);
  }

  private void insertAtOnce(List<Row> rows, long newSize, long bytes) throws SQLException {
    List<Object> arguments = new ArrayList<>(List.of(newSize));
    arguments.add(rows.stream().mapToLong(Row::position).toArray());
    for (Column column : COLUMNS) {
      arguments.add(rows.stream().map(row -> row.bytes(column)).toArray(byte[][]::new));
    }
    String sql =
        "WITH moved AS (UPDATE "
            + schema.head()
            + " SET size = ?) INSERT INTO "
            + schema.records()
            + " (seq, "
            + COLUMN_NAMES
            + ") "
            + UNNEST;
    Duration upload = Duration.ofMillis(bytes / BYTES_PER_MILLISECOND);
    requireAll(step(upload, () -> session.update(sql, arguments.toArray())), rows.size());
  }

  @Override
  public void removeContent(long[] positions) throws SQLException {
    String sql = "UPDATE " + schema.records() + " SET content = NULL WHERE seq = ANY (?::bigint[])";
    step(wholeTrail(), () -> session.update(sql, (Object) positions));
    changes.erased(positions);
  }

  @Override
  public List<String> damage() throws SQLException {
    return step(
        wholeTrail(), () -> postgres.withoutNames(new PostgresDeepCheck(session, schema)::damage));
  }

  /** Returns a row's size. Only an imported record can have the NUL that is refused here. */
  private static long storableBytes(Row row) {
    long bytes = 0;
    for (Column column : COLUMNS) {
      byte[] value = Objects.requireNonNullElse(row.bytes(column), new byte[0]);
      for (int i = 0; isText(column) && i < value.length; i++) {
        if (value[i] == 0) {
          throw new InvalidInputException(
              "\""
                  + column
                  + "\" of the record at position "
                  + row.position()
                  + " holds NUL, which PostgreSQL can store only in content");
        }
      }
      bytes += value.length;
    }
    return bytes;
  }

  private static boolean isText(Column column) {
    return column != Column.CONTENT && column != Column.LEAF_HASH;
  }
}
