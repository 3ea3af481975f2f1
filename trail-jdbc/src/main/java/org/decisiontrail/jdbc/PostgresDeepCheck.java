package org.decisiontrail.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** What a deep verification asks of PostgreSQL. */
final class PostgresDeepCheck {
  private final Session session;
  private final PostgresSchema schema;

  PostgresDeepCheck(Session session, PostgresSchema schema) {
    this.session = session;
    this.schema = schema;
  }

  List<String> damage() throws SQLException {
    List<String> keys = List.of("seq", "id", "task_id, seq");
    session.run("SAVEPOINT trail_deep", "SET LOCAL jit = off");
    useIndexes(false);
    List<String> damage =
        new ArrayList<>(
            session.texts(
                "SELECT count(*) || ' records share one id; the first is at position ' || min(seq)"
                    + " FROM "
                    + schema.records()
                    + " GROUP BY id COLLATE \"C\" HAVING count(*) > 1 ORDER BY min(seq) LIMIT 100"));
    for (String key : keys) {
      if (!digest(key, false).equals(digest(key, true))) {
        damage.add("the index on (" + key + ") disagrees with the rows");
      }
    }
    session.run("ROLLBACK TO trail_deep", "RELEASE trail_deep");
    return damage;
  }

  /** Sums up a key's values and their order, as its index alone has them or as the rows do. */
  private List<String> digest(String key, boolean byIndex) throws SQLException {
    useIndexes(byIndex);
    return session.texts(
        // The two texts differ, or the second could run on a plan kept from the first.
        "SELECT count(*) || ' ' || sum(hashtextextended(ranked::text, 0)) AS by_"
            + (byIndex ? "index" : "rows")
            + " FROM (SELECT "
            + key
            + ", row_number() OVER (ORDER BY "
            + key
            + ") FROM "
            + schema.records()
            + ") ranked");
  }

  private void useIndexes(boolean use) throws SQLException {
    session.run(
        "SET LOCAL enable_bitmapscan = off; SET LOCAL enable_indexscan = "
            + use
            + "; SET LOCAL enable_indexonlyscan = "
            + use
            + "; SET LOCAL enable_seqscan = "
            + !use
            + "; SET LOCAL enable_sort = "
            + !use);
  }
}
