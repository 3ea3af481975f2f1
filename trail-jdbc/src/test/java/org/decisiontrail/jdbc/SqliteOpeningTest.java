package org.decisiontrail.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.decisiontrail.Query;
import org.decisiontrail.SourceKind;
import org.decisiontrail.StorageException;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.TrailReport;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailReader;
import org.decisiontrail.jdbc.testing.ChildJvm;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.TrailSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteOpeningTest {
  private static final List<Function<Path, TrailSource>> EVERY_WAY =
      List.of(SqliteStore::open, SqliteStore::openOrCreate, SqliteStore::openReadOnly);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"a?mode=memory", "a#b", "100%25 sure", ":memory:", "new/folder/t.db"})
  void aPathIsOnlyAPath(String name) {
    Path file = folder.resolve(name);
    try (Trail trail = Trail.on(SqliteStore.openOrCreate(file))) {
      trail.append(Thoughts.numbered(0));
    }
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(file))) {
      assertThat(Thoughts.ids(reader)).containsExactly("r0");
    }
    assertThat(file.getParent().toFile().list()).containsExactly(file.getFileName().toString());
  }

  @Test
  void aMissingFileIsNeverCreatedByOpening() {
    Path file = folder.resolve("audit/trial.db");
    assertThatThrownBy(() -> SqliteStore.open(file)).hasMessageStartingWith("no trail at " + file);
    assertThatThrownBy(() -> SqliteStore.openReadOnly(file)).isInstanceOf(StorageException.class);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderIsRefused() throws IOException {
    assertRefusedUnchanged(EVERY_WAY, folder, "it is a folder");
  }

  @Test
  void aFileThatIsNoDatabaseIsRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("notes.txt"), "not a database\n".repeat(100));
    assertRefusedUnchanged(EVERY_WAY, file, "not a SQLite database");
  }

  @Test
  void anEmptyFileOrAnotherDatabaseIsNoTrailUntilOneIsCreated() throws IOException {
    List<Function<Path, TrailSource>> ways = List.of(SqliteStore::open, SqliteStore::openReadOnly);
    assertRefusedUnchanged(ways, Files.createFile(folder.resolve("empty.db")), "no table");
    Database app =
        databaseWith(
            "PRAGMA user_version = 7", "PRAGMA application_id = 9", "CREATE TABLE orders (id)");
    assertRefusedUnchanged(ways, app.file(), "no table");

    try (Trail trail = app.trail()) {
      trail.append(Thoughts.numbered(0));
    }
    assertThat(app.text("PRAGMA user_version")).isEqualTo("7");
    assertThat(app.text("PRAGMA application_id")).isEqualTo("9");
    assertThat(app.text("PRAGMA journal_mode")).isEqualTo("wal");
  }

  @Test
  void aUtf16DatabaseIsRefused() throws IOException {
    Path file = databaseWith("PRAGMA encoding = 'UTF-16'", "CREATE TABLE orders (id)").file();
    assertRefusedUnchanged(EVERY_WAY, file, "UTF-16");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    Path file = databaseWith("CREATE TABLE trail_head AS SELECT 12 AS format, 0 AS size").file();
    assertRefusedUnchanged(EVERY_WAY, file, "format 12");
  }

  @Test
  void aNamesakeTableIsRefused() throws IOException {
    Path file = databaseWith("CREATE TABLE thought_records (id, text)").file();
    assertRefusedUnchanged(EVERY_WAY, file, "has no column type");
  }

  @Test
  void aColibriFileIsReadInRowOrderAndNeverWritten() throws IOException {
    String first = "6a2f9597f563d5515cfa69891a51806d0f93bfbe222997d3ba37c365ceee3f1a";
    String columns = "(rowid, id, type, task_id, agent_id, content, timestamp, prev_hash, hash)";
    Path file =
        databaseWith(
                "PRAGMA journal_mode = WAL",
                "CREATE TABLE thought_records (id TEXT PRIMARY KEY, type, task_id, agent_id,"
                    + " content, timestamp, prev_hash, hash, created_at)",
                "INSERT INTO thought_records "
                    + columns
                    + " VALUES"
                    + " (40, 'r1', 'plan', 't1', 'a', 'hello', '2026-04-17T00:00:00Z', '"
                    + "0".repeat(64)
                    + "', '"
                    + first
                    + "'),"
                    + " (90, 'a0', 'plan', 't2', 'a', 'forged', '2020-01-01T00:00:00Z', '', '')")
            .file();
    assertRefusedUnchanged(
        List.of(SqliteStore::open, SqliteStore::openOrCreate), file, "import it");

    Map<String, String> before = contentsOf(folder);
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(file))) {
      assertThat(Thoughts.ids(reader)).containsExactly("r1", "a0");
      assertThat(reader.list(Query.builder().newestFirst(true).after("a0").build()))
          .extracting(ThoughtRecord::hash)
          .containsExactly(first);
      TrailReport report = reader.verify(Thoughts.DEEP);
      assertThat(report.source()).isEqualTo(SourceKind.COLIBRI);
      assertThat(Thoughts.findings(report)).containsExactly("HASH_MISMATCH a0");
      assertThat(report.findings().get(0).position()).hasValue(1);
    }
    assertThat(contentsOf(folder)).isEqualTo(before);
  }

  @Test
  void readingSeesRowsThatADeadWriterLeftInTheLogAndChangesNeitherFile() throws IOException {
    Path copy = copyOfAnOpenTrail("", "-wal", "-shm");
    Map<String, String> before = contentsOf(copy.getParent());
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(copy))) {
      assertThat(Thoughts.ids(reader)).containsExactly("r0", "r1", "r2");
    }
    before.remove("trail.db-shm"); // Only an index, which any reader rebuilds.
    assertThat(contentsOf(copy.getParent())).containsAllEntriesOf(before);
  }

  @Test
  void aReadOnlySourceFollowsAWriterThatComesLater() {
    Database database = Database.Kind.SQLITE.in(folder);
    database.store().close();
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(database.file()));
        Trail trail = database.trail()) {
      trail.append(Thoughts.numbered(0));
      assertThat(Thoughts.ids(reader)).containsExactly("r0");
    }
  }

  @Test
  void aTrailOnReadOnlyMediaIsVerifiedWithOrWithoutItsLog() throws Exception {
    Path withIndex = copyOfAnOpenTrail("", "-wal", "-shm");
    Path withLog = copyOfAnOpenTrail("", "-wal");
    Path closed = copyOfAnOpenTrail("", "-wal");
    SqliteStore.open(closed).close();

    try (ChildJvm reader = startWithNoRightToWrite()) {
      for (Path file : List.of(closed, withLog, withIndex)) {
        setWritable(file.getParent(), false);
        Map<String, String> before = contentsOf(file.getParent());
        reader.send(file.toString());
        reader.expect("reading");
        reader.send("go on");
        reader.expect("3 records, findings []");
        assertThat(contentsOf(file.getParent())).isEqualTo(before);
      }

      reader.send(closed.toString());
      reader.expect("reading");
      setWritable(closed.getParent(), true);
      try (Trail trail = Trail.on(SqliteStore.open(closed))) {
        trail.appendAll(Thoughts.numbered(3, 100));
      }
      reader.send("go on");
      assertThat(reader.readLine())
          .contains("it changed meanwhile")
          .doesNotContain("nothing was written");
    }
  }

  /** Verifies each file that it is told, and waits once in the middle of a read. */
  static final class ReadOnlyReader {
    public static void main(String[] arguments) throws IOException {
      Iterator<String> input =
          new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().iterator();
      while (input.hasNext()) {
        Path file = Path.of(input.next());
        try (TrailSource source = SqliteStore.openReadOnly(file)) {
          source.read(
              snapshot -> {
                System.out.println(Files.isWritable(file) ? "not read-only" : "reading");
                input.next();
                snapshot.scan(Scan.all(), row -> true);
                return true;
              });
          TrailReport report = TrailReader.on(source).verify(Thoughts.DEEP);
          System.out.println(
              report.chains().recordCount() + " records, findings " + report.findings());
        } catch (StorageException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  private static ChildJvm startWithNoRightToWrite() throws IOException {
    List<String> command =
        ChildJvm.command(List.of("-XX:TieredStopAtLevel=1"), ReadOnlyReader.class);
    if (System.getProperty("user.name").equals("root")) { // Root ignores a file's mode.
      assumeTrue(
          Files.isExecutable(Path.of("/usr/bin/setpriv")) || "true".equals(System.getenv("CI")),
          "as root, this needs setpriv");
      command.addAll(
          0, List.of("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"));
    }
    return ChildJvm.start(command);
  }

  private static void setWritable(Path folder, boolean writable) {
    for (File file : folder.toFile().listFiles()) {
      assertThat(file.setWritable(writable, writable)).isTrue();
    }
    assertThat(folder.toFile().setWritable(writable, writable)).isTrue();
  }

  private Path copyOfAnOpenTrail(String... suffixes) throws IOException {
    Database database = Database.Kind.SQLITE.in(folder);
    Path copy = Files.createTempDirectory(folder, "copy").resolve("trail.db");
    try (Trail trail = database.trail()) {
      trail.appendAll(Thoughts.numbered(0, 3));
      for (String suffix : suffixes) {
        Files.copy(Path.of(database.place() + suffix), Path.of(copy + suffix));
      }
    }
    return copy;
  }

  private Database databaseWith(String... statements) {
    Database database = Database.Kind.SQLITE.in(folder);
    database.execute(statements);
    return database;
  }

  private void assertRefusedUnchanged(List<Function<Path, TrailSource>> ways, Path file, String why)
      throws IOException {
    Map<String, String> before = contentsOf(folder);
    for (Function<Path, TrailSource> open : ways) {
      assertThatThrownBy(() -> open.apply(file))
          .isInstanceOf(StorageException.class)
          .hasMessageContainingAll(file.toString(), why);
      assertThat(contentsOf(folder)).isEqualTo(before);
    }
  }

  private static Map<String, String> contentsOf(Path folder) throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (File file : folder.toFile().listFiles()) {
      contents.put(file.getName(), Files.readString(file.toPath(), ISO_8859_1));
    }
    return contents;
  }
}
