package org.decisiontrail.jdbc.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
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

  /** Returns the argument for a text that is compared as bytes. PostgreSQL's text has no NUL. */
  String bytesOf(String text) {
    return this == SQLITE ? text : HexFormat.of().formatHex(text.getBytes(UTF_8));
  }

  /** Returns the test for a task id that starts with {@link #bytesOf} a text. */
  String hasTaskPrefix() {
    return this == SQLITE
        ? "instr(task_id, ?) = 1"
        : "position(decode(?, 'hex') in convert_to(task_id, 'UTF8')) = 1";
  }

  /** Returns the test for content that holds ASCII in any case, or else {@link #bytesOf} a text. */
  String holds(boolean anyCase) {
    if (this == SQLITE) {
      // Not LIKE, which stops at a NUL.
      return anyCase ? "instr(lower(content), ?) > 0" : "instr(content, ?) > 0";
    }
    return anyCase
        ? "strpos(lower(encode(content, 'escape') COLLATE \"C\"), ?) > 0"
        : "position(decode(?, 'hex') in content) > 0";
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
