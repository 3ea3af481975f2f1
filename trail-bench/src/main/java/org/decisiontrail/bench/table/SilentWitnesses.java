package org.decisiontrail.bench.table;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.decisiontrail.StorageException;
import org.decisiontrail.Thought;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.AttestationSchedule;
import org.decisiontrail.core.Attester;
import org.decisiontrail.core.CheckpointSchedule;
import org.decisiontrail.core.History;
import org.decisiontrail.core.Policy;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.core.Witness;
import org.decisiontrail.core.WitnessPrivateKey;
import org.decisiontrail.jdbc.SqliteStore;

/** Appends beside a signer, with witnesses that never answer and with none. */
final class SilentWitnesses {
  private static final Duration INTERVAL = Duration.ofMillis(250);

  private SilentWitnesses() {}

  static void run(Run run) throws Exception {
    int records = run.sizes.appends(Content.SHORT) / 2;
    try (Scratch scratch = new Scratch(run.data)) {
      Rounds rounds = run.rounds();
      Series silent = rounds.add(Series.Unit.RATE, s -> s.add(append(scratch, records, true)));
      Series none = rounds.add(Series.Unit.RATE, s -> s.add(append(scratch, records, false)));
      rounds.run();
      run.table.add(
          "`append` beside a signer and three silent witnesses",
          silent,
          "no witness",
          none,
          Target.speedAtLeast(0.9));
    }
    run.table.note(
        "The signer runs every 250 ms. So do the rounds of the silent witnesses, which are calls within the JVM that block until that same limit.");
  }

  /** Returns the seconds of one append. */
  private static double append(Scratch scratch, int records, boolean witnessed) throws Exception {
    TrailPrivateKey key = TrailPrivateKey.generate("bench");
    Anchor anchor = Anchor.file(scratch.newFile());
    List<Thought> thoughts = Content.SHORT.workload().thoughts(0, records);
    Attester attester = silentAttester(scratch.newFile());
    try (Trail trail = Trail.on(SqliteStore.openOrCreate(scratch.newFile()))) {
      trail.log().firstCheckpoint(key, anchor);
      CheckpointSchedule signer = trail.log().checkpointEvery(INTERVAL, key, anchor, failure -> {});
      Optional<AttestationSchedule> witnesses =
          witnessed
              ? Optional.of(
                  trail
                      .log()
                      .attestEvery(
                          INTERVAL, attester, anchor, TrustedKeys.of(key.publicKey()), round -> {}))
              : Optional.empty();
      double seconds = Rounds.seconds(() -> thoughts.forEach(trail::append));
      signer.close();
      witnesses.ifPresent(AttestationSchedule::close);
      Expect.that(
          signer.failure().isEmpty() && witnesses.flatMap(AttestationSchedule::failure).isEmpty(),
          "a schedule failed");
      Expect.intact(trail.verify(), records);
      return seconds / records;
    }
  }

  private static Attester silentAttester(Path history) {
    String witnesses =
        Stream.of("a", "b", "c")
            .map(
                name ->
                    "witness " + name + " " + WitnessPrivateKey.generate(name).publicText() + "\n")
            .collect(Collectors.joining());
    Witness silent =
        proof -> {
          while (!Thread.currentThread().isInterrupted()) {
            LockSupport.park();
          }
          throw StorageException.nothingWritten("interrupted", null);
        };
    return Attester.builder(History.folder(history))
        .policy(Policy.parse(witnesses + "group g 2 a b c\nquorum g"), member -> silent)
        .timeLimit(INTERVAL)
        .build();
  }
}
