package org.decisiontrail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.decisiontrail.StorageException;
import org.decisiontrail.cli.database.SqliteDatabase;
import org.decisiontrail.jdbc.SqliteStore;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.TrailStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteDatabaseTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "~/t.db",
        "~user/t.db",
        "${HOME}/t.db",
        "$HOME/t.db",
        "%USERPROFILE%\\t.db",
        "audit/${env:USER}.db"
      })
  void aPathThatNoShellExpandedStartsNoTrail(String path) {
    SqliteDatabase database = new SqliteDatabase(Path.of(path));
    assertThatThrownBy(database::openOrCreate).hasMessageContaining("no shell has expanded");
    assertThatThrownBy(database::openOrCreateOnWrite).hasMessageContaining("no shell has expanded");
    assertThatThrownBy(database::openReadOnly)
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("no shell has expanded");
    assertThat(Path.of(path).getName(0)).doesNotExist();
  }

  @Test
  void aTrailThatExistsAtSuchAPathStillOpens() {
    Path file = folder.resolve("${HOME}/t.db");
    SqliteStore.openOrCreate(file).close();
    try (TrailStore store = new SqliteDatabase(file).openOrCreate()) {
      assertThat(store.read(Snapshot::size)).hasValue(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.db~", "RUNNER~1/t.db", "100%25%20sure.db", "cost$.db"})
  void otherOddNamesStartOne(String name) {
    new SqliteDatabase(folder.resolve(name)).openOrCreate().close();
    assertThat(folder.resolve(name)).isNotEmptyFile();
  }
}
