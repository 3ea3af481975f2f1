package org.decisiontrail.bench.table;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.bench.work.Sql;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrailReader;
import org.decisiontrail.jdbc.SqliteStore;

/** Whole processes of {@code ./trail}, beside the release's. */
final class Commands {
  private static final int RECORDS_A_ROUND = 3;

  /** Runs a command, checks its result, and returns its seconds. */
  private interface Command {
    double seconds(Launcher launcher) throws Exception;
  }

  private Commands() {}

  static void transfer(Run run) throws Exception {
    if (run.released().isEmpty()) {
      return;
    }
    int records = run.sizes.runs().records();
    int importRounds = Math.max(1, (run.sizes.rounds() + 1) / 3);
    try (Scratch scratch = new Scratch(run.data)) {
      Path export = export(run.sizes.runs().in(run.data), records, scratch.newFile());
      String what = ", an export of " + Sizes.count(records) + " records of runs";
      compare(run, "`verify --file`" + what, run.sizes.rounds(), by -> verify(by, export, records));
      compare(
          run, "`import`" + what, importRounds, by -> importInto(run.data, by, export, records));
    }
    run.table.note(
        "`verify --file` and `import` are whole processes on one export, with no round to warm up. Rounds of `import`, each into a new file: "
            + importRounds
            + ".");
  }

  /** A recovery with one edited record and no copy, beside an import of the same sound file. */
  static void recover(Run run) throws Exception {
    int records = run.sizes.runs().records();
    Path sound = run.sizes.runs().in(run.data);
    Launcher launcher = Launcher.built(Options.ROOT).withHeap(256);
    try (Scratch scratch = new Scratch(run.data)) {
      Path damaged = scratch.copyOf(sound);
      Path keyFile = scratch.newFile();
      Path anchor = scratch.newFile();
      TrailPrivateKey key = TrailPrivateKey.generate("bench");
      key.write(keyFile);
      try (TrailReader trail = TrailReader.on(SqliteStore.openReadOnly(damaged))) {
        trail.log().firstCheckpoint(key, Anchor.file(anchor));
      }
      try (Connection connection = Sql.sqlite(damaged)) {
        Sql.run(connection, "UPDATE thought_records SET content = 'edited' WHERE seq = 7");
      }
      Rounds rounds = new Rounds(Math.max(1, (run.sizes.rounds() + 1) / 3));
      Series recovering =
          rounds.add(
              Series.Unit.TIME,
              series -> {
                try (Scratch round = new Scratch(run.data)) {
                  Path file = round.newFile();
                  Launcher.Answer answer =
                      launcher.run(
                          "recover",
                          "--from",
                          damaged,
                          "--db",
                          file,
                          "--key",
                          keyFile,
                          "--checkpoint",
                          Files.copy(anchor, round.newFile()),
                          "--agent=bench",
                          "--reason=bench",
                          "--yes");
                  Expect.intact(
                      file, records + 3L); // The erasure note, the task's note and the incident.
                  series.add(answer.seconds());
                }
              });
      Series importing =
          rounds.add(
              Series.Unit.TIME,
              series -> series.add(importInto(run.data, launcher, sound, records)));
      rounds.runCold();
      run.table.add(
          "`recover`, " + Sizes.count(records) + " records of runs with one edited, `-Xmx256m`",
          recovering,
          "`import` of the sound file",
          importing,
          Target.timeAtMost(2));
    }
  }

  static void record(Run run) throws Exception {
    if (run.released().isEmpty()) {
      return;
    }
    try (Scratch scratch = new Scratch(run.data)) {
      Path ours = scratch.newFile();
      Path theirs = scratch.newFile();
      Launcher current = Launcher.built(Options.ROOT);
      Launcher released = run.released().orElseThrow();
      Rounds rounds = run.rounds();
      Series now = rounds.add(Series.Unit.TIME, s -> s.add(recordSome(current, ours)));
      Series then = rounds.add(Series.Unit.TIME, s -> s.add(recordSome(released, theirs)));
      rounds.run();
      for (Path file : List.of(ours, theirs)) {
        Expect.intact(file, (run.sizes.rounds() + 1L) * RECORDS_A_ROUND);
      }
      run.table.add(
          "`./trail record` on a small trail", now, Release.NAME, then, Target.speedAtLeast(1.5));
    }
    run.table.note(
        "A round of `./trail record` is the mean of "
            + RECORDS_A_ROUND
            + " whole processes, each with its launcher.");
  }

  private static void compare(Run run, String work, int count, Command command) throws Exception {
    Launcher current = Launcher.built(Options.ROOT);
    Launcher released = run.released().orElseThrow();
    Rounds rounds = new Rounds(count);
    Series now = rounds.add(Series.Unit.TIME, s -> s.add(command.seconds(current)));
    Series then = rounds.add(Series.Unit.TIME, s -> s.add(command.seconds(released)));
    rounds.runCold();
    run.table.add(work, now, Release.NAME, then, Target.speedAtLeast(1.5));
  }

  private static Path export(Path trail, int records, Path to) throws IOException {
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(trail));
        OutputStream out = new BufferedOutputStream(Files.newOutputStream(to))) {
      Expect.intact(reader.export(out), records);
    }
    return Scratch.synced(to);
  }

  private static double verify(Launcher launcher, Path export, int records) throws Exception {
    Launcher.Answer answer = launcher.run("verify", "--file", export);
    Expect.that(answer.json().required("valid").asBoolean(), "the export has a finding");
    Expect.records(answer.json().requiredAt("/chains/record_count").asLong(), records);
    return answer.seconds();
  }

  private static double importInto(Path data, Launcher launcher, Path export, int records)
      throws Exception {
    try (Scratch scratch = new Scratch(data)) {
      Path file = scratch.newFile();
      Launcher.Answer answer = launcher.run("import", export, "--db", file);
      Expect.records(answer.json().required("imported_records").asLong(), records);
      Expect.intact(file, records);
      return answer.seconds();
    }
  }

  private static double recordSome(Launcher launcher, Path file) throws Exception {
    double seconds = 0;
    for (int i = 0; i < RECORDS_A_ROUND; i++) {
      String content =
          Content.SHORT
              .workload()
              .thought(i)
              .content()
              .replace('é', 'e'); // Arguments depend on the locale.
      Launcher.Answer answer =
          launcher.run(
              "record", "--db", file, "--task=task", "--type=plan", "--agent=agent", content);
      Expect.that(
          answer.json().required("content").asText().equals(content), "other content was recorded");
      seconds += answer.seconds();
    }
    return seconds / RECORDS_A_ROUND;
  }
}
