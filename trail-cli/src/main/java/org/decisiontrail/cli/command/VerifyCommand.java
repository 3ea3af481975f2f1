package org.decisiontrail.cli.command;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.decisiontrail.JsonForm;
import org.decisiontrail.Report;
import org.decisiontrail.TaskReport;
import org.decisiontrail.TrailReport;
import org.decisiontrail.cli.database.DatabaseOption;
import org.decisiontrail.cli.database.SqliteDatabase;
import org.decisiontrail.cli.terminal.ExitStatus;
import org.decisiontrail.cli.terminal.Terminal;
import org.decisiontrail.cli.view.Verdict;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.TrailReader;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.core.VerificationListener;
import org.decisiontrail.core.VerificationSchedule;
import org.decisiontrail.core.VerifyOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Check that the history was not changed.")
final class VerifyCommand extends Subcommand {
  @Option(names = "--task", paramLabel = "T", description = "Check only this task's chain.")
  @Nullable String task;

  @Option(names = "--file", paramLabel = "EXPORT", description = "Check an export, not a database.")
  @Nullable Path file;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description = "A checkpoint that the records must give. Several narrow down a change.")
  List<Path> checkpointFiles = new ArrayList<>();

  @Option(
      names = "--public-key",
      paramLabel = "FILE",
      description = "A key whose checkpoints and erasures count.")
  List<Path> keyFiles = new ArrayList<>();

  @Option(names = "--deep", description = "Also look for duplicate ids and false indexes. Slower.")
  boolean deep;

  @Option(
      names = "--every",
      paramLabel = "DURATION",
      description =
          "Go on, as in 1h, with the newest checkpoint each time, until stopped or BROKEN.")
  @Nullable Duration every;

  @Mixin DatabaseOption db = new DatabaseOption(terminal);

  VerifyCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public ExitStatus run() {
    refuseIf(file != null && db.given != null, "give --file or --db, not both");
    refuseIf(
        task != null && (deep || !checkpointFiles.isEmpty()),
        "--task takes no --checkpoint and no --deep, which are about the whole trail");
    refuseIf(
        !checkpointFiles.isEmpty() && keyFiles.isEmpty(),
        "--checkpoint needs --public-key: anyone can write a checkpoint");
    refuseIf(
        every != null && (task != null || file != null), "--every takes no --task and no --file");
    refuseIf(every != null && every.isZero(), "--every must be longer than zero");
    Optional<TrustedKeys> keys = keysIn(keyFiles);
    if (every != null) {
      return keepVerifying(keys, every);
    }
    return ExitStatus.ofCheck((task == null ? verifyTrail(keys) : verifyTask(task, keys)).valid());
  }

  private Report verifyTrail(Optional<TrustedKeys> keys) {
    // Before the snapshot, or a checkpoint signed meanwhile would seem to be ahead of the records.
    List<Checkpoint> checkpoints = checkpoints(keys);
    TrailReport report;
    try (TrailReader trail = reader()) {
      report = trail.verify(options(checkpoints, keys));
    }
    show(report, checkpoints);
    return report;
  }

  private ExitStatus keepVerifying(Optional<TrustedKeys> keys, Duration interval) {
    AtomicReference<List<Checkpoint>> newest = new AtomicReference<>(checkpoints(keys));
    Service service = new Service(terminal);
    VerificationListener listener =
        new VerificationListener() {
          @Override
          public void verified(TrailReport report) {
            if (report.valid() && !json) {
              terminal.err().clearProgress();
              new Verdict(out::line).round(report, Instant.now());
            } else {
              show(report, requireNonNull(newest.get()));
            }
            out.flush();
            if (!report.valid()) {
              service.end(ExitStatus.CHECK_FAILED);
            }
          }

          @Override
          public void failed(RuntimeException failure) {
            service.failed(failure);
          }
        };
    return service.run(
        () -> {
          try (TrailReader trail = reader()) {
            VerificationSchedule schedule =
                trail.verifyEvery(
                    interval,
                    () -> options(newest.updateAndGet(older -> checkpoints(keys)), keys),
                    listener);
            service.awaitEnd();
            schedule.close();
          }
        });
  }

  private List<Checkpoint> checkpoints(Optional<TrustedKeys> keys) {
    return checkpointFiles.stream().map(path -> Checkpoint.read(path, keys.orElseThrow())).toList();
  }

  private VerifyOptions options(List<Checkpoint> checkpoints, Optional<TrustedKeys> keys) {
    VerifyOptions.Builder options = showingProgress("Verifying").deep(deep);
    checkpoints.forEach(options::checkpoint);
    keys.ifPresent(options::erasureKeys);
    return options.build();
  }

  private void show(TrailReport report, List<Checkpoint> checkpoints) {
    terminal.err().clearProgress();
    if (json) {
      out.json(JsonForm.of(report));
    } else {
      new Verdict(out::line).trail(report, checkpoints, deep);
    }
  }

  private Report verifyTask(String taskId, Optional<TrustedKeys> keys) {
    TaskReport report;
    try (TrailReader trail = reader()) {
      report = keys.isEmpty() ? trail.verifyTask(taskId) : trail.verifyTask(taskId, keys.get());
    }
    if (json) {
      out.json(JsonForm.of(report));
    } else {
      new Verdict(out::line).task(report);
    }
    return report;
  }

  private TrailReader reader() {
    return file == null
        ? db.reader()
        : TrailReader.on(SqliteDatabase.openFileOrExport(file, terminal.err()));
  }
}
