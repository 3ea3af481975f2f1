package org.decisiontrail.jdbc.sqlite;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.decisiontrail.SourceKind;
import org.decisiontrail.StorageException;
import org.decisiontrail.jdbc.sql.Errors;
import org.decisiontrail.jdbc.sql.Session;
import org.decisiontrail.spi.Transaction;
import org.jspecify.annotations.Nullable;

/** The one writing connection of a store. After a failure it is dropped, and made anew. */
public final class SqliteWriter {
  /** When a missing trail's tables are made. */
  public enum Creation {
    NEVER,
    ON_OPEN,
    ON_WRITE
  }

  private static final int PURGE_TRIES = 10;
  private static final int PURGE_WAIT_MILLIS = 100;
  private static final int ROWS_FOR_A_LONG_LOG = 8;

  private static final String[] SETTINGS = {
    "PRAGMA synchronous = FULL",
    "PRAGMA fullfsync = ON", // On macOS a plain fsync stops at the drive's cache.
    "PRAGMA secure_delete = ON",
    "PRAGMA temp_store = MEMORY", // Statement journals hold content too.
    "PRAGMA cache_size = -65536", // KiB. Random ids touch pages all over their index.
    "PRAGMA journal_size_limit = 134217728"
  };

  private final SqliteFile file;
  private final Errors errors;
  private final ReentrantLock lock = new ReentrantLock(true);
  private @Nullable Session session;
  private boolean wantsLongLog;
  private SqlitePlace.@Nullable Stamp stampAtCommit;
  private long sizeAtCommit;
  private long sizeToCommit;
  private volatile boolean lacksTables;
  private volatile boolean closed;

  /** The thread that used a joined store last, if this writer has not had the lock since. */
  private volatile @Nullable Thread joiner;

  private SqliteWriter(SqliteFile file) {
    this.file = file;
    errors = file.errors;
  }

  /** Opens a trail for writing. A file that is refused is left as it was. */
  public static SqliteWriter open(SqliteFile file, Creation creation) {
    SqliteWriter writer = new SqliteWriter(file);
    try {
      new Patience(file.errors, "open").whileBusy(() -> writer.prepare(creation));
      return writer;
    } catch (SQLException e) {
      if (file.isNew) {
        SqliteCreation.removeIfUnused(file);
      }
      throw file.failed("open", e);
    }
  }

  /** Notes that the tables were seen. From then on they are never remade. */
  public void noteTables() {
    lacksTables = false;
  }

  public boolean mayLackTables() {
    return lacksTables;
  }

  public void noteJoinedUse() {
    joiner = Thread.currentThread();
  }

  public Patience patience(String verb, Duration timeLeft) {
    return new Patience(errors, verb, timeLeft, this::likelyHolder);
  }

  public <T> T write(Duration timeLeft, Function<Transaction, T> work) {
    Patience patience = patience("write to", timeLeft);
    enter("write to", patience);
    try {
      Session writing = connected(patience);
      patience.whileBusy(
          () -> {
            file.place.check();
            return writing.update("BEGIN IMMEDIATE");
          });
      joiner = null;
      T result = runOrRollBack(writing, work);
      commit(writing);
      if (wantsLongLog) {
        // A sync is dearer while the log grows, so single appends keep SQLite's short one.
        Session.closeQuietly(() -> writing.run("PRAGMA wal_autocheckpoint = 16000"));
      }
      return result;
    } catch (SQLException e) {
      disconnect();
      throw file.failed("write to", e);
    } finally {
      leave();
    }
  }

  /** Returns how much of the time to wait is left. */
  public Duration compact() {
    Patience patience = patience("compact", Patience.LIMIT);
    enter("compact", patience);
    try {
      return SqliteCompaction.rewrite(connected(patience), patience, file.place);
    } catch (SQLException e) {
      if (errors.isCorrupt(e)) {
        throw file.failed("compact", e);
      }
      throw StorageException.nothingWritten(
          "cannot compact "
              + errors.trail()
              + ": "
              + e.getMessage()
              + "; its records are unchanged",
          e);
    } finally {
      disconnect(); // Its settings were changed.
      leave();
    }
  }

  /** Moves the write-ahead log into the file and empties it; returns false if that is held up. */
  public boolean truncateWal(Patience patience) throws SQLException {
    for (int i = 0; i < PURGE_TRIES && !Thread.currentThread().isInterrupted(); i++) {
      enter("purge", patience);
      try {
        Session writing = connected(patience);
        file.place.check();
        // SQLite's own waiting keeps other writers out meanwhile, so that readers can drain.
        writing.run("PRAGMA busy_timeout = " + PURGE_WAIT_MILLIS);
        boolean done = writing.number("PRAGMA main.wal_checkpoint(TRUNCATE)") == 0;
        writing.run("PRAGMA busy_timeout = 0");
        if (done) {
          return true;
        }
      } catch (SQLException e) {
        disconnect();
        throw e;
      } finally {
        leave();
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PURGE_WAIT_MILLIS));
    }
    return false;
  }

  /**
   * Refuses further writes, and waits for the one under way. If that outlasts the wait, it closes.
   */
  public void close() {
    closed = true;
    boolean interrupted = Thread.interrupted();
    try {
      if (lock.tryLock(Patience.LIMIT.toNanos(), TimeUnit.NANOSECONDS)) {
        leave();
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void enter(String verb, Patience patience) {
    if (lock.isHeldByCurrentThread()) {
      throw new IllegalStateException("a write cannot be started within another");
    }
    patience.acquire(lock);
    if (closed) {
      leave();
      throw errors.refused(verb, "its store is closed");
    }
  }

  private void leave() {
    try {
      if (closed && lock.getHoldCount() == 1) {
        disconnect();
        if (lacksTables && file.isNew) {
          SqliteCreation.removeIfUnused(file);
        }
      }
    } finally {
      lock.unlock();
    }
  }

  private String likelyHolder() {
    Thread thread = joiner;
    if (thread == null) {
      return "";
    }
    return ", probably "
        + (thread.equals(Thread.currentThread()) ? "this thread's own" : "one of this process")
        + " that a store is joined to (end it first, or append through the joined store)";
  }

  /** A backup that is copied over the file keeps its identity, and SQLite would not notice. */
  private void requireNotOverwritten(Session writing) throws SQLException {
    SqlitePlace.Stamp before = stampAtCommit;
    SqlitePlace.Stamp now = file.place.check();
    if (before == null || before.equals(now)) {
      return;
    }
    writing.run("PRAGMA shrink_memory"); // Forgets the cached pages.
    if (SqliteTables.head(writing, errors).orElse(0) < sizeAtCommit
        || (now.size() < before.size()
            && !writing.texts("PRAGMA main.quick_check(thought_records)").equals(List.of("ok")))) {
      throw file.place.lose("it lost records, as when a backup is copied over its file,");
    }
  }

  private <T> T runOrRollBack(Session writing, Function<Transaction, T> work) throws SQLException {
    try {
      requireNotOverwritten(writing);
      if (lacksTables && SqliteSchema.inspect(writing, file).isEmpty()) {
        SqliteSchema.create(writing);
      }
      T result = SqliteTables.write(writing, errors, transaction -> run(transaction, work));
      file.place.check();
      return result;
    } catch (Throwable failure) {
      try {
        writing.update("ROLLBACK");
      } catch (SQLException e) {
        disconnect();
      }
      throw failure;
    }
  }

  /** Large commits rewrite the same index pages, which a long log then copies back only once. */
  private <T> T run(Transaction transaction, Function<Transaction, T> work) {
    long before = transaction.size().orElseThrow();
    T result = work.apply(transaction);
    sizeToCommit = transaction.size().orElseThrow();
    wantsLongLog = sizeToCommit - before >= ROWS_FOR_A_LONG_LOG;
    return result;
  }

  private void commit(Session writing) {
    try {
      writing.update("COMMIT");
      lacksTables = false;
      // If it was moved just now, nobody can tell whether the commit went with it.
      stampAtCommit = file.place.check();
      sizeAtCommit = sizeToCommit;
    } catch (SQLException e) {
      disconnect();
      throw errors.commitFailed(e);
    }
  }

  private Session connected(Patience patience) throws SQLException {
    if (session == null) {
      session = patience.whileBusy(this::connect);
    }
    return session;
  }

  private Session connect() throws SQLException {
    Session fresh = file.connect("mode=rw");
    try {
      fresh.run(SETTINGS);
      fresh.number("PRAGMA main.schema_version"); // Opens the log.
      file.watchSideFiles(fresh);
      return fresh;
    } catch (SQLException e) {
      file.disconnect(fresh);
      throw e;
    }
  }

  private void disconnect() {
    if (session != null) {
      file.disconnect(session);
      session = null;
    }
  }

  private boolean prepare(Creation creation) throws SQLException {
    boolean create = creation != Creation.NEVER;
    if (file.hasWalContent()) {
      // Closing a writable connection would move the log into a file that is then refused.
      Session looking = file.connect("mode=ro");
      try {
        needsTables(looking, create, "BEGIN");
      } finally {
        file.disconnect(looking);
      }
    }
    Session fresh = connect();
    try {
      boolean empty = needsTables(fresh, create, "BEGIN");
      fresh.update("COMMIT");
      if (!fresh.texts("PRAGMA journal_mode = WAL").equals(List.of("wal"))) {
        throw errors.refused("open", "its file system cannot hold a write-ahead log");
      }
      if (empty) {
        SqliteCreation.syncFolders(file.path());
      }
      lacksTables = empty && creation == Creation.ON_WRITE;
      if (empty && creation == Creation.ON_OPEN) {
        if (needsTables(fresh, create, "BEGIN IMMEDIATE")) { // Another process may have made them.
          SqliteSchema.create(fresh);
        }
        fresh.update("COMMIT");
      }
      fresh.number("PRAGMA main.schema_version"); // Opens the log, if the mode is new.
      file.watchSideFiles(fresh);
      stampAtCommit = file.place.check();
      sizeAtCommit = SqliteTables.head(fresh, errors).orElse(0);
      SqliteDriver.warnOfAnOldVersion(fresh);
      session = fresh;
      return true;
    } catch (Throwable failure) {
      file.disconnect(fresh);
      throw failure;
    }
  }

  /** Begins a transaction, and refuses a file that is not to be written. */
  private boolean needsTables(Session in, boolean create, String begin) throws SQLException {
    in.update(begin);
    Optional<SourceKind> kind = SqliteSchema.inspect(in, file);
    if (kind.isEmpty() && !create) {
      throw SqliteSchema.noTables(file);
    }
    if (kind.equals(Optional.of(SourceKind.COLIBRI))) {
      throw SqliteSchema.colibriIsNotWritten(file);
    }
    return kind.isEmpty();
  }
}
