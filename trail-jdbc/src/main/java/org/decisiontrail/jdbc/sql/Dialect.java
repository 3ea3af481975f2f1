package org.decisiontrail.jdbc.sql;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.decisiontrail.ThoughtType;

/** The SQL of a narrowing, where databases differ. */
public enum Dialect {
  SQLITE(
      " COLLATE BINARY",
      "seq IN (SELECT value FROM json_each(?))",
      // Text sorts before every blob, and comparing is cheaper than typeof.
      "timestamp GLOB '????-??-??T??:??:??.???Z' AND +timestamp < x'' AND +id < x'' AND +task_id < x''"
          + " AND +agent_id < x'' AND +prev_hash < x'' AND +hash < x''"
          + " AND (session_id IS NULL OR +session_id < x'') AND typeof(content) <> 'blob'"),
  POSTGRESQL(
      " COLLATE \"C\"",
      "seq = ANY (translate(?, '[]', '{}')::bigint[])",
      "timestamp COLLATE \"C\" LIKE '____-__-__T__:__:__.___Z'"
          + " AND num_nulls(id, task_id, agent_id, prev_hash, hash) = 0");

  private final String bytewise;
  private final String atPositions;
  private final String plainRow;

  Dialect(String bytewise, String atPositions, String plainRow) {
    this.bytewise = bytewise;
    this.atPositions = atPositions;
    this.plainRow = plainRow;
  }

  /** Returns a column as it compares byte by byte, whatever collation it was given. */
  String bytewise(String column) {
    return column + bytewise;
  }

  /** Returns the test for a position in one argument, which is a JSON array. */
  String atPositions() {
    return atPositions;
  }

  /**
   * Returns the test that drops a row that meets one of some comparisons of its timestamp. Only the
   * form that the library writes sorts as its time, so a row with any other is kept. So is one that
   * is plainly no record, for the caller to report.
   */
  String unlessStamped(List<String> comparisons) {
    String outside =
        comparisons.stream()
            .map(comparison -> bytewise("timestamp") + comparison)
            .collect(Collectors.joining(" OR "));
    String knownType =
        Arrays.stream(ThoughtType.values())
            .map(type -> bytewise("type") + " = '" + type + "'")
            .collect(Collectors.joining(" OR "));
    // In a CASE, SQLite stops at the first test that decides, and null counts as false.
    return "CASE WHEN ("
        + outside
        + ") AND "
        + plainRow
        + " AND ("
        + knownType
        + ") THEN 0 ELSE 1 END = 1";
  }
}
