package org.decisiontrail.jdbc;

import java.sql.SQLException;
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
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.Transaction;

/** A trail's tables within one PostgreSQL transaction. */
final class PostgresTables extends Tables {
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

  private final PostgresSchema schema;
  private final boolean readOnly;

  private PostgresTables(Session session, PostgresSchema schema, boolean readOnly) {
    super(session, schema.errors(), schema.nodes(session));
    this.schema = schema;
    this.readOnly = readOnly;
  }

  /** Runs work on one snapshot, after statements that travel with the first read. */
  static <T> T read(
      Session session, PostgresSchema schema, String setUp, Function<Snapshot, T> work)
      throws SQLException {
    PostgresTables tables = new PostgresTables(session, schema, true);
    OptionalLong size;
    try {
      size =
          session.pipeline(
              setUp + "SAVEPOINT trail_read; SELECT format, size FROM " + schema.head(),
              List.of(),
              results -> Head.size(results.next(), tables.errors));
    } catch (SQLException e) {
      if (!((tables.errors.isAltered(e) || tables.errors.isCorrupt(e)) && tables.recover())) {
        throw e;
      }
      size = OptionalLong.empty();
    }
    return tables.run(size, work);
  }

  /** Runs work within a transaction that holds the lock. */
  static <T> T write(
      Session session, PostgresSchema schema, long size, Function<Transaction, T> work) {
    return new PostgresTables(session, schema, false).run(OptionalLong.of(size), work);
  }

  /** Any error aborts the transaction, and a COMMIT after that would only roll back. */
  @Override
  boolean recover() {
    try {
      if (readOnly) {
        session.run("ROLLBACK TO trail_read");
      }
      return readOnly;
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  void visit(Scan scan, Predicate<Row> visitor) throws SQLException {
    new PostgresScan(session, schema.records()).visit(scan, visitor);
  }

  @Override
  public Map<String, byte[]> newestHashes(Set<String> taskIds) {
    // A range, not an equality: or the planner may walk the whole trail back to find a rare task.
    String sql =
        "SELECT task, CASE WHEN octet_length(hash) <= "
            + Column.HASH.maxBytes()
            + " THEN hash ELSE '' END FROM unnest(?::text[]) AS task, LATERAL (SELECT hash FROM "
            + schema.records()
            + " WHERE task_id BETWEEN task AND task ORDER BY task_id DESC, seq DESC LIMIT 1) newest";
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
  void insert(List<Row> rows, long newSize) throws SQLException {
    int from = 0;
    do {
      int until = from;
      for (long bytes = 0; until < rows.size() && bytes < BYTES_PER_INSERT; until++) {
        bytes += storableBytes(rows.get(until));
      }
      insertAtOnce(rows.subList(from, until), newSize - rows.size() + until);
      from = until;
    } while (from < rows.size());
  }

  private void insertAtOnce(List<Row> rows, long newSize) throws SQLException {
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
    requireAll(session.update(sql, arguments.toArray()), rows.size());
  }

  @Override
  void removeContent(long[] positions) throws SQLException {
    String sql = "UPDATE " + schema.records() + " SET content = NULL WHERE seq = ANY (?::bigint[])";
    session.update(sql, (Object) positions);
  }

  @Override
  List<String> damage() throws SQLException {
    return new PostgresDeepCheck(session, schema).damage();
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
