package org.decisiontrail.jdbc.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.decisiontrail.StorageException;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that strike a compaction, and the creation of a trail. */
@Tag("slow")
class SqliteRewriteFaultsTest {
  private static final String CALLS = "pwrite64,fsync,fdatasync,ftruncate";

  @TempDir Path root;
  private int runs;

  @ParameterizedTest
  @ValueSource(strings = {"signal=KILL", "error=EIO", "error=ENOSPC"})
  void aFaultAtAWriteOrSyncOfACompactionLosesNothing(String effect) throws Exception {
    Strace.require();
    List<Strace.Call> calls = compact(new Tally(), 0).calls();
    Tally tally = new Tally();
    int step = Tally.rounds(calls.size() / 3, 1);
    for (int i = step / 2; i < calls.size(); i += step) {
      boolean kills = effect.startsWith("signal");
      Strace strace = compact(tally, kills ? Child.KILLED : 0, calls.get(i).inject(effect));
      assertThat(kills || strace.lines().stream().anyMatch(line -> line.contains("(INJECTED)")))
          .isTrue();
      tally.add("faults");
    }
    assertThat(tally.count("faults")).isGreaterThanOrEqualTo(3);
    tally.print("SQLite compaction, " + effect);
  }

  @Test
  void aFullDiskStopsACompactionOrACreationAndLeavesAllAsItWas() throws Exception {
    Path disk = Files.createDirectory(root.resolve("disk"));
    List<String> command = SqliteFullDiskTest.onSmallDisk(disk);
    command.addAll(Child.java(root, OnAFullDisk.class, disk));
    try (Child child = new Child(command, new Ledger())) {
      child.expectExit(0);
    }
  }

  @Test
  void aCompactionBesideAnotherProcessLosesNoneOfItsAppends() throws Exception {
    Path file = root.resolve("trail.db");
    Ledger ledger = new Ledger();
    try (SqliteStore store = SqliteStore.openOrCreate(file);
        Child child = new Child(Child.java(root, Worker.class, file), ledger)) {
      child.send("flood beside");
      for (int i = 0; i < Tally.rounds(5, 50); i++) {
        child.await("ACKNOWLEDGED");
        store.compact();
      }
      child.expectExit(0);
      assertThat(child.lines().stream().filter(line -> line.matches("(NOTHING_WRITTEN|UNKNOWN).*")))
          .allMatch(line -> line.contains("the trail is closed"));
      ledger.settle(Trail.on(store), new Tally());
    }
  }

  @Test
  void newFoldersAreSyncedBeforeTheFirstAcknowledgement() throws Exception {
    Strace.require();
    Path top = root.toRealPath();
    Strace strace = new Strace(top.resolve("strace.log"));
    List<String> command =
        strace.around(
            Child.java(top, Creates.class, top.resolve("a/b/trail.db")),
            "write,fsync,fdatasync",
            List.of(),
            "-z");
    try (Child child = new Child(command, new Ledger())) {
      child.expectExit(0);
    }
    List<String> before =
        strace.lines().stream().takeWhile(line -> !line.contains("recorded")).toList();
    for (Path folder : List.of(top, top.resolve("a"), top.resolve("a/b"))) {
      assertThat(before)
          .anyMatch(line -> line.contains("sync(") && line.contains("<" + folder + ">"));
    }
  }

  static final class Creates {
    public static void main(String[] args) {
      try (Trail trail = Trail.on(SqliteStore.openOrCreate(Path.of(args[0])))) {
        new Ledger().appendOrFail(trail);
        System.out.println("recorded");
      }
    }
  }

  static final class Compacts {
    public static void main(String[] args) {
      try (SqliteStore store = SqliteStore.open(Path.of(args[0]))) {
        System.out.println(store.compact());
      } catch (StorageException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  static final class OnAFullDisk {
    public static void main(String[] args) throws IOException {
      Path folder = Path.of(args[0]);
      Ledger ledger = new Ledger();
      for (int room : new int[] {0, 4096, 8192, 20_000, 50_000, 200_000}) {
        Path ballast = fill(folder, room);
        assertThatThrownBy(
                () -> {
                  try (Trail trail =
                      Trail.on(SqliteStore.openOrCreateOnWrite(folder.resolve("trail.db")))) {
                    trail.appendAll(ledger.next(100, 5000).thoughts());
                  }
                })
            .isInstanceOf(StorageException.class);
        assertThat(folder.toFile().list())
            .as("with room for %d bytes", room)
            .containsExactly("ballast");
        Files.delete(ballast);
      }
      try (SqliteStore store = SqliteStore.openOrCreate(folder.resolve("trail.db"))) {
        Trail trail = Trail.on(store);
        assertThat(ledger.append(trail, ledger.next(100, 5000)).isAcknowledged()).isTrue();
        store.purgeErased();
        Path ballast = fill(folder, 100_000);
        assertThatThrownBy(store::compact).hasMessageContainingAll("disk is full", "unchanged");
        Files.delete(ballast);
        assertThat(store.compact()).isEmpty();
        ledger.settle(trail, new Tally());
      }
    }

    private static Path fill(Path folder, int room) throws IOException {
      return Files.write(
          folder.resolve("ballast"),
          new byte[(int) Files.getFileStore(folder).getUsableSpace() - room]);
    }
  }

  private Strace compact(Tally tally, int status, String... injection) throws Exception {
    Path folder = Files.createDirectory(root.resolve("run" + runs++)).toRealPath();
    Path file = folder.resolve("trail.db");
    Ledger ledger = new Ledger();
    try (Trail trail = Trail.on(SqliteStore.openOrCreate(file))) {
      assertThat(ledger.append(trail, ledger.next(8, 3000)).isAcknowledged()).isTrue();
    }
    Strace strace = new Strace(folder.resolve("strace.log"));
    List<Path> files = List.of(file, folder.resolve("trail.db-wal"));
    try (Child child =
        new Child(
            strace.around(Child.java(folder, Compacts.class, file), CALLS, files, injection),
            ledger)) {
      child.expectExit(status);
    }
    try (SqliteStore store = SqliteStore.open(file)) {
      ledger.settle(Trail.on(store), tally);
      assertThat(store.compact()).isEmpty();
    }
    return strace;
  }
}
