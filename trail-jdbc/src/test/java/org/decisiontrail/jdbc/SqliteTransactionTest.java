package org.decisiontrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.StorageException;
import org.decisiontrail.TrailException;
import org.decisiontrail.core.Trail;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteTransactionTest {
  @TempDir Path folder;
  private Database database;
  private JdbcStore store;

  @BeforeEach
  void recordOne() {
    database = Database.Kind.SQLITE.in(folder);
    store = database.store();
    Trail.on(store).append(Thoughts.numbered(0));
  }

  @AfterEach
  void close() {
    store.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "AFTER INSERT ON thought_records BEGIN DELETE FROM thought_records WHERE seq = new.seq; END",
        "AFTER INSERT ON thought_records BEGIN UPDATE thought_records SET content = 'x' WHERE seq = new.seq; END",
        "AFTER UPDATE ON trail_head BEGIN DELETE FROM thought_records WHERE seq = 1; END",
        "AFTER UPDATE ON trail_head BEGIN UPDATE trail_head SET size = 1; END",
        "AFTER INSERT ON thought_records BEGIN SELECT RAISE(ROLLBACK, 'no'); END"
      })
  void aTriggerThatUndoesAnAppendCannotGetItAcknowledged(String trigger) {
    database.execute("CREATE TRIGGER t " + trigger);
    Trail trail = Trail.on(store);

    assertThatThrownBy(() -> trail.append(Thoughts.numbered(1))).isInstanceOf(TrailException.class);

    assertThat(Thoughts.ids(trail)).containsExactly("r0");
    database.execute("DROP TRIGGER t");
    trail.append(Thoughts.numbered(2));
    assertThat(trail.verify().findings()).isEmpty();
  }

  @Test
  void aTriggerThatOnlyLogsStopsNothingAndItsErrorIsNoIdConflict() {
    database.execute(
        "CREATE TABLE seen (task UNIQUE)",
        "CREATE TRIGGER t AFTER INSERT ON thought_records BEGIN INSERT INTO seen VALUES (new.task_id); END");
    Trail trail = Trail.on(store);
    trail.appendAll(
        List.of(Thoughts.numbered(1), Thoughts.about("other", "a\0b".repeat(50_000)).build()));

    assertThatThrownBy(() -> trail.append(Thoughts.numbered(2)))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("seen.task");
  }

  @Test
  void aJoinedAppendIsRefusedOnceSqliteHasEndedTheTransaction() throws SQLException {
    database.execute("CREATE TABLE orders (id UNIQUE ON CONFLICT ROLLBACK)");
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      Trail joined = Trail.on(store.joining(connection));
      assertThatThrownBy(() -> Database.execute(connection, "INSERT INTO orders VALUES (1), (1)"))
          .isInstanceOf(SQLException.class);

      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> joined.append(Thoughts.numbered(1)))
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContaining("has ended");
      }
    }
    assertThat(Thoughts.ids(Trail.on(store))).containsExactly("r0");
  }

  @Test
  @Timeout(10)
  void aWriteWaitsOnlyForTheTimeLeftAndNamesItsThreadsJoinedLock() throws SQLException {
    try (Connection connection = database.connect()) {
      connection.setAutoCommit(false);
      Trail.on(store.joining(connection)).append(Thoughts.numbered(1));

      assertThatThrownBy(() -> store.write(Duration.ofMillis(50), transaction -> true))
          .hasCauseInstanceOf(TimeoutException.class)
          .hasMessageContainingAll("this thread's own", "joined");
    }
  }

  @Test
  @Timeout(10)
  void aJoinedWriteWaitsOnlyForTheTimeLeft() throws SQLException {
    try (Connection holder = database.connect();
        Connection connection = database.connect()) {
      Database.execute(holder, "BEGIN IMMEDIATE");
      Database.execute(connection, "PRAGMA busy_timeout = 60000");
      connection.setAutoCommit(false);

      assertThatThrownBy(
              () -> store.joining(connection).write(Duration.ofMillis(50), transaction -> true))
          .hasCauseInstanceOf(TimeoutException.class);
      assertThat(Database.text(connection, "PRAGMA busy_timeout")).isEqualTo("60000");
    }
  }
}
