package org.decisiontrail.bench.table;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import org.decisiontrail.Query;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Dataset;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.bench.work.Workload;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.ConsistencyProof;
import org.decisiontrail.core.Proof;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.jdbc.SqliteStore;

/** Small operations on a trail, beside the same on a trail of a tenth of its size. */
final class Growth implements AutoCloseable {
  private static final int NEW_RECORDS = 1000;
  private static final int CHECKPOINTS = 2;

  /** Does an operation some times, and returns the seconds of one. */
  private interface Operation {
    double seconds(Growth on) throws Exception;
  }

  private final TrailPrivateKey key = TrailPrivateKey.generate("bench");
  private final Workload workload = Content.SHORT.workload();
  private final Random random = new Random(1);
  private final Trail trail;
  private final Anchor anchor;
  private final Checkpoint first;
  private final int calls;
  private final int listed;
  private int size;

  private Growth(Run run, Dataset dataset, Scratch scratch) throws IOException, SQLException {
    trail = Trail.on(SqliteStore.open(scratch.copyOf(dataset.in(run.data))));
    anchor = Anchor.file(scratch.newFile());
    first = trail.log().firstCheckpoint(key, anchor);
    calls = run.sizes.appends() / 25;
    listed = run.sizes.tenth().records() / Workload.TASKS;
    size = dataset.records();
  }

  static void run(Run run) throws Exception {
    try (Scratch scratch = new Scratch(run.data);
        Growth small = new Growth(run, run.sizes.tenth(), scratch);
        Growth large = new Growth(run, run.sizes.trail(Content.SHORT), scratch)) {
      // The reads come first, while the trails still have their stated sizes.
      compare(run, "One task's list", Growth::list, small, large);
      compare(run, "One proof", Growth::prove, small, large);
      compare(run, "One consistency proof", Growth::proveConsistency, small, large);
      compare(run, "One append", Growth::append, small, large);
      compare(run, "A checkpoint of 1,000 new records", Growth::checkpoint, small, large);
      Expect.intact(small.trail.verify(), small.size);
      Expect.intact(large.trail.verify(), large.size);
      run.table.note(
          "One task's list is limited to "
              + small.listed
              + ", a whole task of the smaller trail, so that both return as many records.");
    }
  }

  private static void compare(Run run, String work, Operation operation, Growth small, Growth large)
      throws Exception {
    Rounds rounds = run.rounds();
    Series onLarge = rounds.add(Series.Unit.TIME, s -> s.add(operation.seconds(large)));
    Series onSmall = rounds.add(Series.Unit.TIME, s -> s.add(operation.seconds(small)));
    rounds.run();
    run.table.add(
        work + ", at " + Sizes.count(large.first.size()) + " records",
        onLarge,
        Sizes.count(small.first.size()) + " records",
        onSmall,
        Target.timeAtMost(2));
  }

  private double list() throws Exception {
    double seconds = 0;
    for (int i = 0; i < calls; i++) {
      Query query = Query.builder().taskId(anyTask()).limit(listed).build();
      seconds += Rounds.seconds(() -> Expect.records(trail.list(query).size(), listed));
    }
    return seconds / calls;
  }

  private double prove() {
    List<ThoughtRecord> task = trail.list(Query.task(anyTask()));
    int proofs = calls / 4;
    long nanos = 0;
    for (int i = 0; i < proofs; i++) {
      ThoughtRecord record = task.get(random.nextInt(task.size()));
      long start = System.nanoTime();
      Proof proof = trail.log().prove(record.id(), first);
      nanos += System.nanoTime() - start;
      List<ThoughtRecord> proven = proof.verify(TrustedKeys.of(key.publicKey())).records();
      Expect.that(proven.equals(List.of(record)), "the proof is of another record");
    }
    return nanos / 1e9 / proofs;
  }

  private double proveConsistency() {
    Checkpoint newer = trail.log().checkpoint(key, anchor);
    if (newer.size() == first.size()) {
      trail.appendAll(next(NEW_RECORDS));
      newer = trail.log().checkpoint(key, anchor);
    }
    int proofs = calls / 4;
    long nanos = 0;
    for (int i = 0; i < proofs; i++) {
      long start = System.nanoTime();
      ConsistencyProof proof = trail.log().proveConsistency(first, newer);
      nanos += System.nanoTime() - start;
      Expect.records(proof.verify(first, TrustedKeys.of(key.publicKey())).size(), size);
    }
    return nanos / 1e9 / proofs;
  }

  private double append() throws Exception {
    List<Thought> thoughts = next(calls);
    return Rounds.seconds(() -> thoughts.forEach(trail::append)) / calls;
  }

  private double checkpoint() throws Exception {
    trail.log().checkpoint(key, anchor); // Covers what other operations appended.
    double seconds = 0;
    for (int i = 0; i < CHECKPOINTS; i++) {
      trail.appendAll(next(NEW_RECORDS));
      seconds +=
          Rounds.seconds(() -> Expect.records(trail.log().checkpoint(key, anchor).size(), size));
    }
    return seconds / CHECKPOINTS;
  }

  private List<Thought> next(int count) {
    size += count;
    return workload.thoughts(size - count, size);
  }

  private String anyTask() {
    return Workload.taskId(random.nextInt(Workload.TASKS));
  }

  @Override
  public void close() {
    trail.close();
  }
}
