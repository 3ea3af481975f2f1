package org.decisiontrail.jdbc.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fills a real file system: a small tmpfs that only a child process can see. */
class SqliteFullDiskTest {
  private static final String MOUNT = "mount -t tmpfs -o size=8m tmpfs \"$0\" && exec \"$@\"";

  @Test
  void aFullDiskLosesNothingAndAppendsGoOnOnceThereIsRoom(@TempDir Path folder) throws Exception {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    List<String> command = onSmallDisk(disk);
    command.addAll(Child.java(folder, Rounds.class, disk));
    try (Child child = new Child(command, new Ledger())) {
      child.expectExit(0);
      System.out.println(child.await("Fault"));
    }
  }

  /** Returns the start of a command that sees a small disk at a folder. */
  static List<String> onSmallDisk(Path disk) throws InterruptedException {
    List<String> prefix =
        List.of("unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, disk.toString());
    Programs.require(Stream.concat(prefix.stream(), Stream.of("true")).toArray(String[]::new));
    return new ArrayList<>(prefix);
  }

  /** The test itself, since only this process sees the disk. */
  static final class Rounds {
    private Rounds() {}

    public static void main(String[] args) throws IOException {
      Path file = Path.of(args[0], "trail.db");
      Path ballast = Path.of(args[0], "ballast");
      Tally tally = new Tally();
      for (int round = 0; round < Tally.rounds(4, 64); round++) {
        Ledger ledger = new Ledger();
        try (Trail trail = Trail.on(SqliteStore.openOrCreate(file))) {
          ledger.appendOrFail(trail);
          if (round % 2 == 1) {
            // Leaves a reader's connection open, so the failed writer's is not the last to close.
            assertThat(trail.verify().valid()).isTrue();
          }
          long room = round / 2 * 3L * 4096;
          Files.write(ballast, new byte[(int) (Files.getFileStore(file).getUsableSpace() - room)]);
          appendUntilRefused(trail, ledger, new Random(round));
          if (round == 63) {
            // More than SQLite caches, so the disk is found full before the commit. It is kept
            // out of the ledger, whose retry of it would not fit on this disk.
            assertThat(Outcome.ofAppend(trail, ledger.next(6, 15 << 20)).kind())
                .isEqualTo(Outcome.Kind.NOTHING_WRITTEN);
          }
          assertThat(trail.verify().findings()).as("findings while the disk is full").isEmpty();
          Files.delete(ballast);
          ledger.settle(trail, tally);
        }
        Files.delete(file);
        tally.add("full disks");
      }
      tally.print("SQLite full disk");
    }

    private static void appendUntilRefused(Trail trail, Ledger ledger, Random random) {
      for (int count = 0, refused = 0; refused < 3; count++) {
        assertThat(count).as("appends that a full disk took").isLessThan(1000);
        Outcome outcome = ledger.append(trail, Batch.random("full-" + count, random));
        if (!outcome.isAcknowledged()) {
          assertThat(outcome.detail()).contains("disk");
          refused++;
        }
      }
    }
  }
}
