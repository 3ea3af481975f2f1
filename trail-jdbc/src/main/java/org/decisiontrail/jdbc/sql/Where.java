package org.decisiontrail.jdbc.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Scan;

/** The part of a scan's SQL that follows the table's name, with its arguments. */
public record Where(String sql, List<Object> arguments) {
  public static Where of(Scan scan, String table) {
    StringJoiner tests = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    List<Object> arguments = new ArrayList<>();
    if (scan.first() != Long.MIN_VALUE) {
      tests.add("seq >= ?");
      arguments.add(scan.first());
    }
    if (scan.last() != Long.MAX_VALUE) {
      tests.add("seq <= ?");
      arguments.add(scan.last());
    }
    scan.filters()
        .forEach(
            (column, values) -> {
              tests.add(test(column, values.size(), table));
              arguments.addAll(values);
            });
    return new Where(tests + " ORDER BY seq" + (scan.isDescending() ? " DESC" : ""), arguments);
  }

  private static String test(Column column, int values, String table) {
    if (values == 1) {
      return column + " = ?";
    }
    String test = column + " IN (?" + ",?".repeat(values - 1) + ")";
    // Through the index to the positions, so that the database sorts those and not whole rows.
    return column == Column.ID || column == Column.TASK_ID
        ? "seq IN (SELECT seq FROM " + table + " WHERE " + test + ")"
        : test;
  }

  /** Returns whether a database may have to pass over many rows before it finds the next. */
  public static boolean maySkipManyRows(Scan scan) {
    return !scan.filters().isEmpty() && !scan.filters().containsKey(Column.ID);
  }
}
