package org.decisiontrail.jdbc.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fails each write and sync that two appends and a close make, one at a time. */
@Tag("slow")
class SqliteIoErrorTest {
  private static final String CALLS = "write,pwrite64,fsync,fdatasync,ftruncate";

  private enum Ending {
    /** The same process appends again, and closes the trail. */
    CARRIES_ON,
    /** The process dies on hearing of the error, so the next one recovers what it left. */
    IS_KILLED
  }

  @TempDir Path root;
  private int runs;

  @ParameterizedTest
  @CsvSource({"EIO, CARRIES_ON", "EIO, IS_KILLED", "ENOSPC, CARRIES_ON"})
  void anErrorAtAnyWriteOrSyncLosesNothing(String error, Ending ending) throws Exception {
    Strace.require();
    List<Strace.Call> calls = run(ending, new Tally()).calls();
    Tally tally = new Tally();
    for (Strace.Call call : Tally.LONG ? calls : few(calls, error)) {
      Strace strace = run(ending, tally, call.inject("error=" + error));
      assertThat(strace.lines())
          .as("the fault at %s", call)
          .filteredOn(line -> line.contains("(INJECTED)"))
          .hasSize(1);
      tally.add("errors in " + call.name());
    }
    assertThat(tally.count("failed appends")).isPositive();
    if (ending == Ending.IS_KILLED) {
      assertThat(tally.count("batches unknown, stored"))
          .as("failed commits that recovery kept")
          .isPositive();
    }
    tally.print("SQLite " + error + ", then the process " + ending);
  }

  /** Picks the last sync of the second commit, or the write before it. */
  private static List<Strace.Call> few(List<Strace.Call> calls, String error) {
    // The log is synced for its header, and then once for each commit.
    Strace.Call sync =
        calls.stream()
            .filter(call -> call.name().endsWith("sync") && call.line().contains("-wal>"))
            .toList()
            .get(2);
    return List.of(error.equals("EIO") ? sync : calls.get(calls.indexOf(sync) - 1));
  }

  private Strace run(Ending ending, Tally tally, String... injection) throws Exception {
    Path folder = Files.createDirectory(root.resolve("run" + runs++)).toRealPath();
    Path file = folder.resolve("trail.db");
    Ledger ledger = new Ledger();
    try (Trail trail = Trail.on(SqliteStore.openOrCreate(file))) {
      ledger.appendOrFail(trail);
    }
    Strace strace = new Strace(folder.resolve("strace.log"));
    List<Path> files = List.of(file, folder.resolve("trail.db-wal"), folder);
    try (Child child =
        new Child(
            strace.around(Child.java(folder, Worker.class, file), CALLS, files, injection),
            ledger)) {
      if (ending == Ending.IS_KILLED) {
        // With a reader's connection open, dropping the failed one does not clear the log.
        child.send("read");
      }
      boolean failed = !child.append(ledger.next()) || !child.append(ledger.next(2, 5000));
      if (failed) {
        tally.add("failed appends");
      }
      if (failed && ending == Ending.IS_KILLED) {
        child.kill();
      } else {
        assertThat(!failed || child.append(ledger.next())).as("the next append works").isTrue();
        child.expectExit(0);
      }
    }
    try (Trail trail = Trail.on(SqliteStore.open(file))) {
      ledger.settle(trail, tally);
    }
    return strace;
  }
}
