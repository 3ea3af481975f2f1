package org.decisiontrail.bench.work;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import org.decisiontrail.core.TimeOrderedIds;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;
import org.decisiontrail.spi.TrailStore;

/** A SQLite trail of a certain shape, which is written once and then only read or copied. */
public record Dataset(int records, int tasks, int length, boolean asRuns) {
  private static final int BATCH_BYTES = 4 << 20;

  /** Tasks that take turns from start to end, and random ids. */
  public Dataset(int records, int tasks, int length) {
    this(records, tasks, length, false);
  }

  /** Returns a trail with tasks shaped as runs, and time-ordered ids. */
  public static Dataset ofRuns(int records, int length) {
    return new Dataset(records, Workload.LIVE_RUNS, length, true);
  }

  public Workload workload() {
    return asRuns ? Workload.runs(length) : new Workload(tasks, length);
  }

  /** Returns a trail on a store, which makes the ids that this shape has. */
  public Trail on(TrailStore store) {
    return asRuns
        ? Trail.builder(store).idSource(TimeOrderedIds.create()).build()
        : Trail.on(store);
  }

  /** Returns its file in a folder, and first writes it if it is not there. */
  public Path in(Path folder) throws IOException, SQLException {
    Path file = fileIn(folder);
    if (!Files.exists(file)) {
      System.err.println("bench: writing " + file.getFileName());
      try (Scratch scratch = new Scratch(folder)) {
        Path partial = scratch.newFile();
        write(partial);
        Files.move(Scratch.synced(partial), file, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return file;
  }

  /** Returns about how much more disk {@link #in} needs. */
  public long missingBytes(Path folder) {
    return Files.exists(fileIn(folder)) ? 0 : records * (length + 450L);
  }

  /** The product writes every row, but within one transaction that has no journal. */
  public void write(Path file) throws SQLException {
    try (Connection connection = Sql.sqlite(file);
        Trail trail = joining(connection, file)) {
      Sql.run(connection, "PRAGMA journal_mode = OFF", "PRAGMA cache_size = -1048576");
      connection.setAutoCommit(false);
      Workload workload = workload();
      int batch = Math.max(1, BATCH_BYTES / length);
      for (int from = 0; from < records; from += batch) {
        trail.appendAll(workload.thoughts(from, Math.min(records, from + batch)));
      }
      connection.setAutoCommit(true);
      Sql.run(connection, "PRAGMA journal_mode = WAL");
    }
  }

  /** The store's own connections are closed, since a file in use cannot leave WAL mode. */
  private Trail joining(Connection connection, Path file) throws SQLException {
    try (SqliteStore store = SqliteStore.openOrCreate(file)) {
      connection.setAutoCommit(false);
      Trail trail = on(store.joining(connection));
      connection.setAutoCommit(true);
      return trail;
    }
  }

  private Path fileIn(Path folder) {
    String shape = asRuns ? "-runs-" : "-tasks-";
    return folder.resolve(records + "-records-" + tasks + shape + length + "-bytes.db");
  }
}
