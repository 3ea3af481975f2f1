package org.decisiontrail.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.decisiontrail.spi.Column;

/** What a deep verification asks of SQLite. */
final class SqliteDeepCheck {
  private SqliteDeepCheck() {}

  static List<String> ofTrail(Session session) throws SQLException {
    return damage(session);
  }

  static List<String> ofColibriFile(Session session) throws SQLException {
    return damage(session);
  }

  /** Returns SQLite's complaints about the table and its indexes, and any duplicate ids. */
  private static List<String> damage(Session session) throws SQLException {
    List<String> damage = new ArrayList<>();
    for (String complaint : session.texts("PRAGMA main.integrity_check")) {
      if (!complaint.equals("ok")) {
        damage.add("SQLite's integrity check says: " + complaint.replace('\n', ' '));
      }
    }
    damage.addAll(
        session.texts(
            "SELECT count(*) || ' records share one id; the first is in row ' || min(_rowid_)"
                + " FROM main.thought_records NOT INDEXED WHERE octet_length(id) <= ?"
                + " GROUP BY CAST(id AS BLOB) HAVING count(*) > 1 LIMIT 100",
            Column.ID.maxBytes()));
    return damage;
  }
}
