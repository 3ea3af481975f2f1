package org.decisiontrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.decisiontrail.Finding;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.Collation;

/** A file's schema is changed with real SQL, by a forger or by an honest operator. */
class SqliteDeepCheckTest {
  @TempDir Path folder;
  private Database database;

  @BeforeEach
  void recordFive() {
    database = Database.Kind.SQLITE.in(folder);
    try (Trail trail = database.trail()) {
      trail.appendAll(Thoughts.numbered(0, 5));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      task_id TEXT | task_id TEXT COLLATE NOCASE | column task_id of thought_records does not compare
      agent_id TEXT | agent_id TEXT COLLATE RTRIM | column agent_id of thought_records does not compare
      (task_id, seq) | (task_id, seq COLLATE unheard_of) | cannot be checked
      agent_id TEXT | agent_id NUMERIC | column agent_id of thought_records is not TEXT
      session_id TEXT | session_id POINTTEXT | column session_id of thought_records is not TEXT
      session_id TEXT | session_id TEXT AS (NULL) STORED | column session_id of thought_records is generated
      size INTEGER | size TEXT | column size of trail_head is not INTEGER
      size INTEGER NOT NULL | size INTEGER AS (5) | column size of trail_head is generated
      """)
  void aRedefinedColumnIsFound(String ours, String theirs, String finding) {
    redefine(ours, theirs);
    assertFound(finding);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      seq INTEGER PRIMARY KEY | seq INTEGER | seq is not the row id
      seq INTEGER PRIMARY KEY | seq INTEGER PRIMARY KEY DESC | seq is not the row id
      NOT NULL UNIQUE | NOT NULL | no unique index on (id)
      leaf_hash BLOB NOT NULL | leaf_hash BLOB, _ROWID_ AS (0) | hides the row id
      """)
  void aTableRebuiltWithOtherKeysIsFound(String ours, String theirs, String finding) {
    rebuild(ours, theirs);
    assertFound(finding);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(id) WHERE seq > 0", "(id COLLATE NOCASE)", "(id, seq)", "(lower(id))"})
  void anotherUniqueIndexDoesNotStandInForOurs(String key) {
    rebuild("NOT NULL UNIQUE", "NOT NULL");
    database.execute("CREATE UNIQUE INDEX other ON thought_records " + key);
    assertFound("no unique index on (id)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ALTER TABLE thought_records RENAME TO kept; CREATE VIEW thought_records AS SELECT *, seq AS _rowid_ FROM kept | thought_records is not an ordinary table
      DROP TABLE trail_head; CREATE VIEW trail_head AS SELECT 1 AS format, count(*) AS size FROM thought_records | trail_head is not an ordinary table
      DROP TABLE trail_head; CREATE VIRTUAL TABLE trail_head USING fts5(format, size); INSERT INTO trail_head VALUES (1, 5) | trail_head is not an ordinary table
      DROP INDEX thought_records_task | no index on (task_id, seq)
      """)
  void aReplacedPartIsFound(String script, String finding) {
    database.execute(script.split("; "));
    assertFound(finding);
  }

  /** SQLite's own check does not count the entries of a partial index. */
  @Test
  void aPartialIndexWithAnEntryTooManyIsFound() {
    database.execute(
        "CREATE INDEX \"a \"\" WHERE\" /* WHERE 1 */ ON thought_records (agent_id) WHERE seq >= 0 -- end");
    assertThat(details()).isEmpty();
    redefine("seq >= 0", "seq >= 3");
    assertFound("disagrees with the rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      (agent_id, upper(id)) | upper(id) | lower(id)
      (upper(id) COLLATE NOCASE) | upper(id) | id
      """)
  void anIndexWithOtherValuesThanTheRowsIsFound(String key, String built, String claimed) {
    database.execute("CREATE INDEX other ON thought_records " + key);
    redefine(built, claimed);
    assertFound("index other");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE INDEX a ON thought_records (agent_id COLLATE NOCASE, timestamp DESC)",
        "CREATE INDEX a ON thought_records (session_id) WHERE session_id IS NOT NULL",
        "CREATE INDEX a ON thought_records (task_id) WHERE type = 'plan' OR agent_id IN ('?;', 'b')",
        "CREATE INDEX a ON thought_records (task_id) WHERE type = 'plan' AND seq BETWEEN 1 AND 3",
        "CREATE INDEX a ON thought_records (substr(timestamp, 1, 10))",
        "CREATE TRIGGER a BEFORE DELETE ON thought_records BEGIN SELECT RAISE(ABORT, 'no'); END",
        "CREATE VIEW plans AS SELECT * FROM thought_records WHERE type = 'plan'",
        "CREATE TABLE gone (a); CREATE VIEW stale AS SELECT a FROM gone; DROP TABLE gone",
        "ALTER TABLE thought_records ADD note TEXT; ALTER TABLE thought_records ADD day AS (date(timestamp))",
        "ANALYZE",
        "VACUUM",
        "DROP TABLE trail_nodes",
        "DROP TABLE trail_nodes; CREATE TABLE trail_nodes (other)"
      })
  void anHonestChangeIsNoFinding(String script) {
    database.execute(script.split("; (?!END)"));
    assertThat(details()).isEmpty();
  }

  @Test
  void aTableMadeAgainFromItsOwnSqlIsNoFinding() {
    rebuild("TEXT", "text");
    assertThat(details()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theApplicationsOwnTablesAreNotJudged(boolean colibri) throws SQLException {
    if (colibri) {
      database.execute("DROP TABLE trail_head", "ALTER TABLE thought_records DROP leaf_hash");
    }
    database.execute(
        "CREATE TABLE orders (amount CHECK (amount > 0))",
        "PRAGMA ignore_check_constraints = ON",
        "INSERT INTO orders VALUES (-1)");
    assertThat(details()).isEmpty();

    try (Connection connection = database.connect()) {
      Collation.create(
          connection,
          "theirs",
          new Collation() {
            @Override
            protected int xCompare(String left, String right) {
              return right.compareTo(left);
            }
          });
      Database.execute(
          connection,
          "CREATE TABLE names (name TEXT COLLATE theirs UNIQUE)",
          "INSERT INTO names VALUES ('a')");
    }
    assertThat(details()).isEmpty();
  }

  private void redefine(String ours, String theirs) {
    database.execute(
        "PRAGMA writable_schema = ON",
        "UPDATE sqlite_schema SET sql = replace(sql, '%s', '%s')".formatted(ours, theirs));
  }

  private void rebuild(String ours, String theirs) {
    String sql = database.text("SELECT sql FROM sqlite_schema WHERE name = 'thought_records'");
    database.execute(
        "ALTER TABLE thought_records RENAME TO old",
        sql.replace(ours, theirs),
        "INSERT INTO thought_records SELECT * FROM old",
        "DROP TABLE old",
        "CREATE INDEX thought_records_task ON thought_records (task_id, seq)");
  }

  private void assertFound(String finding) {
    assertThat(details()).anyMatch(detail -> detail.contains(finding));
  }

  private List<String> details() {
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(database.file()))) {
      return reader.verify(Thoughts.DEEP).findings().stream().map(Finding::detail).toList();
    }
  }
}
