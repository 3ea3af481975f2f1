package org.decisiontrail.jdbc.sqlite;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;

/** Reads a row column by column. A value of the wrong type or over its limit is never loaded. */
final class SqliteColumns {
  private final List<Column> columns;
  private final String select;

  SqliteColumns(List<Column> columns, boolean withContent) {
    this.columns = columns;
    StringBuilder firstMalformed = new StringBuilder("CASE");
    StringBuilder values = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      String type = column == Column.LEAF_HASH ? "'blob'" : "'text'";
      String sound =
          "typeof("
              + column
              + ") = "
              + type
              + " AND octet_length("
              + column
              + ") <= "
              + column.maxBytes();
      String value = column == Column.CONTENT && !withContent ? "''" : column.toString();
      firstMalformed.append(
          " WHEN typeof(" + column + ") <> 'null' AND NOT (" + sound + ") THEN " + i);
      values.append(", CASE WHEN " + sound + " THEN " + value + " END");
    }
    select = "SELECT " + firstMalformed + " ELSE -1 END" + values + " FROM main.thought_records";
  }

  /** Returns the query, up to the table's name. */
  String select() {
    return select;
  }

  Row read(ResultSet rows, long position) throws SQLException {
    Row.Builder row = Row.builder(position);
    int malformed = rows.getInt(1);
    if (malformed >= 0) {
      row.malformed(columns.get(malformed));
    }
    for (int i = 0; i < columns.size(); i++) {
      row.set(columns.get(i), rows.getBytes(i + 2)); // getString would hide invalid UTF-8.
    }
    return row.build();
  }
}
