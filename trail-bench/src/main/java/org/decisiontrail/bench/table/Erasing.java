package org.decisiontrail.bench.table;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Random;
import org.decisiontrail.Erasure;
import org.decisiontrail.Query;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Dataset;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.jdbc.SqliteStore;

/** Erasing one record by its id, beside the same on a trail of a tenth of the size. */
final class Erasing implements AutoCloseable {
  private static final int ERASURES = 3;

  private final TrailPrivateKey key = TrailPrivateKey.generate("bench");
  private final Random random = new Random(1);
  private final Dataset dataset;
  private final Trail trail;

  private Erasing(Run run, Dataset dataset, Scratch scratch) throws IOException, SQLException {
    this.dataset = dataset;
    trail = dataset.on(SqliteStore.open(scratch.copyOf(dataset.in(run.data))));
  }

  static void run(Run run) throws Exception {
    try (Scratch scratch = new Scratch(run.data);
        Erasing small = new Erasing(run, run.sizes.tenthOfRuns(), scratch);
        Erasing large = new Erasing(run, run.sizes.runs(), scratch)) {
      Rounds rounds = run.rounds();
      Series onLarge = rounds.add(Series.Unit.TIME, s -> s.add(large.eraseSome()));
      Series onSmall = rounds.add(Series.Unit.TIME, s -> s.add(small.eraseSome()));
      rounds.run();
      run.table.add(
          "Erasing one id, at " + Sizes.count(large.dataset.records()) + " records of runs",
          onLarge,
          Sizes.count(small.dataset.records()) + " records",
          onSmall,
          Target.timeAtMost(2));
    }
  }

  /** Returns the seconds of one erasure. */
  private double eraseSome() throws Exception {
    double seconds = 0;
    for (int i = 0; i < ERASURES; i++) {
      ThoughtRecord record = anyWithContent();
      Erasure erasure =
          Erasure.builder().id(record.id()).agentId("agent").reason("benchmark").build();
      seconds += Rounds.seconds(() -> Expect.records(trail.erase(erasure, key).erasedRecords(), 1));
      Expect.that(
          trail.get(record.id()).orElseThrow().content().isEmpty(), "the content is still there");
      Expect.that(
          trail.verifyTask(record.taskId(), TrustedKeys.of(key.publicKey())).valid(),
          "the erasure broke its task");
    }
    return seconds / ERASURES;
  }

  private ThoughtRecord anyWithContent() {
    return random
        .ints(0, dataset.records())
        .mapToObj(index -> Query.task(dataset.workload().thought(index).taskId()))
        .map(task -> trail.list(task).get(0))
        .filter(record -> record.content().isPresent())
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() {
    trail.close();
  }
}
