package org.decisiontrail.jdbc.sqlite;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.decisiontrail.SourceKind;
import org.decisiontrail.StorageException;
import org.decisiontrail.jdbc.sql.Session;
import org.decisiontrail.jdbc.sqlite.SqlitePlace.Stamp;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.TrailSource;
import org.jspecify.annotations.Nullable;

/**
 * A file that is only read. Each read connects anew, in the way that suits the file at that time.
 */
public final class SqliteSource implements TrailSource {
  /** Work on a connection, given the check that what it has read so far holds. */
  private interface Reading<T> {
    T apply(Session session, Runnable requireUnchanged) throws SQLException;
  }

  private final SqliteFile file;
  private final SourceKind kind;
  private volatile boolean closed;

  public SqliteSource(SqliteFile file) {
    this.file = file;
    kind =
        connected(
            (session, requireUnchanged) -> {
              Optional<SourceKind> found = SqliteSchema.inspect(session, file);
              requireUnchanged.run();
              return found.orElseThrow(() -> SqliteSchema.noTables(file));
            });
  }

  @Override
  public <T> T read(Function<Snapshot, T> work) {
    if (closed) {
      throw file.errors.refused("read", "it is closed");
    }
    return connected(
        (session, requireUnchanged) -> {
          Function<Snapshot, T> checked =
              snapshot -> {
                requireUnchanged.run();
                return work.apply(new SqliteUnlockedSnapshot(snapshot, requireUnchanged));
              };
          return kind == SourceKind.COLIBRI
              ? checked.apply(new ColibriSnapshot(session, file.errors))
              : SqliteTables.read(session, file.errors, checked);
        });
  }

  @Override
  public SourceKind kind() {
    return kind;
  }

  @Override
  public void close() {
    closed = true;
  }

  private <T> T connected(Reading<T> work) {
    try {
      file.place.check();
      Session locked = beginWithLocks();
      return locked == null ? withoutLocks(work) : runAndClose(locked, work, () -> {});
    } catch (SQLException e) {
      throw file.readFailed(e);
    }
  }

  /** Returns null if SQLite cannot share the file, which takes files of its own beside it. */
  private @Nullable Session beginWithLocks() throws SQLException {
    boolean unfinished = file.hasWalContent() || Files.exists(file.sibling("-journal"));
    boolean writable = SqliteAccounts.makesOwnersFiles(file);
    if (!writable
        && !Files.exists(file.sibling("-shm"))
        && !Files.exists(file.sibling("-journal"))) {
      return null; // Files that this user made here could lock the owner out.
    }
    try {
      // Only a writable connection removes the files it makes, but it would also finish what a
      // dead writer left, and so change the database.
      String mode = writable && !unfinished ? "mode=rw" : "mode=ro";
      Session session =
          begin(
              Files.isWritable(file.path()) ? mode : mode + "&readonly_shm=1",
              "PRAGMA query_only = ON");
      SqliteAccounts.shareSideFiles(file);
      return session;
    } catch (SQLException e) {
      SqliteAccounts.removeStrayLog(file);
      if (SqliteErrors.isForbidden(e) && !Files.exists(file.sibling("-journal"))) {
        return null;
      }
      throw e;
    }
  }

  /** With no lock, a writer could tear the snapshot. That must be an error, never a finding. */
  private <T> T withoutLocks(Reading<T> work) throws SQLException {
    List<Stamp> before = stamps();
    try {
      return runAndClose(beginWithoutLocks(), work, () -> requireUnchanged(before));
    } catch (SQLException e) {
      SqliteAccounts.removeStrayLog(file);
      requireUnchanged(before);
      throw e;
    }
  }

  private Session beginWithoutLocks() throws SQLException {
    if (!file.hasWalContent()) {
      return begin("mode=ro&immutable=1", "PRAGMA query_only = ON");
    }
    // An immutable file's log is ignored. In exclusive mode SQLite indexes the log in memory.
    String noLocks = File.separatorChar == '/' ? "unix-none" : "win32-none";
    return begin("mode=ro&vfs=" + noLocks, "PRAGMA locking_mode = EXCLUSIVE");
  }

  private Session begin(String parameters, String setting) throws SQLException {
    Session session = file.connect(parameters);
    try {
      session.run(setting);
      SqliteReaders.begin(session, file.errors);
      return session;
    } catch (Throwable failure) {
      file.disconnect(session);
      throw failure;
    }
  }

  private <T> T runAndClose(Session session, Reading<T> work, Runnable requireUnchanged)
      throws SQLException {
    try {
      return work.apply(session, requireUnchanged);
    } finally {
      file.disconnect(session);
    }
  }

  private void requireUnchanged(List<Stamp> before) {
    if (!stamps().equals(before)) {
      throw unsteady(
          "it changed meanwhile, and this account cannot lock it (try again, or read a copy)");
    }
  }

  private List<Stamp> stamps() {
    try {
      List<Stamp> stamps = new ArrayList<>(List.of(stamp(file.path())));
      if (file.hasWalContent()) {
        stamps.add(stamp(file.sibling("-wal")));
      }
      return stamps;
    } catch (IOException e) {
      throw unsteady("its files were moved or removed meanwhile");
    }
  }

  /** It is silent on what was written: the reader may have written elsewhere. */
  private StorageException unsteady(String cause) {
    return StorageException.nothingWritten(
        "cannot read " + file.errors.trail() + ": " + cause, null);
  }

  private static Stamp stamp(Path path) throws IOException {
    return Stamp.of(SqlitePlace.attributes(path));
  }
}
