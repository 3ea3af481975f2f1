package org.decisiontrail.bench.table;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Dataset;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.bench.work.Sql;
import org.decisiontrail.bench.work.Workload;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;

/** The ways to append to a large SQLite trail whose tasks are shaped as runs. */
final class Recording {
  /** The futures that the caller leaves open, which is well within the queue's bound. */
  private static final int IN_FLIGHT = 10_000;

  private static final int THREADS = 64;

  /** Appends the workload's thoughts from an index on, and returns any single calls' seconds. */
  private interface Way {
    double[] append(Trail trail, int first, int records) throws Exception;
  }

  private final Dataset dataset;
  private final Workload workload;
  private final Path file;
  private int size;
  private int nodeSize;

  private Recording(Dataset dataset, Path file) {
    this.dataset = dataset;
    this.file = file;
    workload = dataset.workload();
    size = dataset.records();
    nodeSize = size;
  }

  static void run(Run run) throws Exception {
    Dataset dataset = run.sizes.runs();
    try (Scratch scratch = new Scratch(run.data)) {
      Recording recording = new Recording(dataset, scratch.copyOf(dataset.in(run.data)));
      recording.singles(run);
      Optional<NodePeer> peer = run.node();
      if (peer.isPresent()) {
        recording.batches(
            run, peer.get(), Batches.nodeCopy(peer.get(), dataset.in(run.data), scratch));
      }
    }
  }

  private void singles(Run run) throws Exception {
    int blocking = run.sizes.appends() / 2;
    int shared = run.sizes.appends() * 2;
    int queued = run.sizes.appends() * 5;
    Rounds rounds = run.rounds();
    Series p50 = rounds.extra(Series.Unit.TIME);
    Series p99 = rounds.extra(Series.Unit.TIME);
    Series.Unit rate = Series.Unit.RATE;
    Series one = rounds.add(rate, s -> p50.addPercentile(time(s, threads(1), blocking), 50));
    Series async = rounds.add(rate, s -> p99.addPercentile(time(s, this::async, queued), 99));
    Series many = rounds.add(rate, s -> time(s, threads(THREADS), shared));
    rounds.run();
    Expect.intact(file, size);

    run.table.add(
        "`appendAsync`, one thread" + into(), async, "`append`", one, Target.speedAtLeast(10));
    run.table.add(
        "Time that `appendAsync` takes from its caller, p99",
        p99,
        "`append`, p50",
        p50,
        Target.timeAtMost(0.1));
    run.table.add("`append`, 64 threads" + into(), many, "one thread", one, Target.speedAtLeast(7));
    run.table.note(
        "Appends into runs share one SQLite file, which grows, and are timed from opening it to closing it. A round adds "
            + Sizes.count(blocking)
            + " records from one thread, "
            + Sizes.count(shared)
            + " from 64, and "
            + Sizes.count(queued)
            + " with `appendAsync`, whose caller leaves up to "
            + Sizes.count(IN_FLIGHT)
            + " futures open.");
  }

  private void batches(Run run, NodePeer peer, Path nodeFile) throws Exception {
    int added = run.sizes.batches() * Batches.BATCH;
    int before = size;
    Rounds rounds = run.rounds();
    Series ours = rounds.add(Series.Unit.RATE, s -> time(s, this::inBatches, added));
    Series node =
        rounds.add(
            Series.Unit.RATE,
            s -> {
              s.add(peer.writeRuns(nodeFile, nodeSize, added, Batches.BATCH).work() / added);
              nodeSize += added;
            });
    rounds.run();
    Expect.intact(file, size);
    Expect.intact(nodeFile, nodeSize);
    requireSameTasks(nodeFile);
    run.table.add("Batches of 1,000" + into(), ours, "Node", node, Target.speedAtLeast(2.5));
    run.table.note(
        "A round of batches into runs adds "
            + Sizes.count(added)
            + " records. The trail has by then grown to "
            + Sizes.count(before)
            + ". Node makes the same tasks and its own UUID v7 ids; its table has one more index, on `hash`, and no leaves.");
  }

  private void requireSameTasks(Path nodeFile) throws SQLException {
    try (Connection connection = Sql.sqlite(nodeFile)) {
      String last =
          Sql.text(connection, "SELECT task_id FROM thought_records ORDER BY rowid DESC LIMIT 1");
      Expect.that(last.equals(workload.thought(nodeSize - 1).taskId()), "Node made other tasks");
    }
  }

  private double[] time(Series series, Way way, int records) throws Exception {
    long start = System.nanoTime();
    double[] latencies;
    try (Trail trail = dataset.on(SqliteStore.open(file))) {
      latencies = way.append(trail, size, records);
    }
    series.add((System.nanoTime() - start) / 1e9 / records);
    series.addLatencies(latencies);
    size += records;
    return latencies;
  }

  private Way threads(int count) {
    return (trail, first, records) ->
        Writers.run(Writers.sharing(trail, count), workload, first, records);
  }

  private double[] async(Trail trail, int first, int records) {
    double[] latencies = new double[records];
    Queue<CompletableFuture<ThoughtRecord>> open = new ArrayDeque<>();
    int sent = 0;
    for (int done = 0; done < records; done++) {
      for (; sent < records && open.size() < IN_FLIGHT; sent++) {
        Thought thought = workload.thought(first + sent);
        long start = System.nanoTime();
        CompletableFuture<ThoughtRecord> future = trail.appendAsync(thought);
        latencies[sent] = (System.nanoTime() - start) / 1e9;
        open.add(future);
      }
      Expect.that(
          Workload.indexOf(open.remove().join()) == first + done, "a future gave another record");
    }
    return latencies;
  }

  private double[] inBatches(Trail trail, int first, int records) {
    for (int from = first; from < first + records; from += Batches.BATCH) {
      Expect.records(
          trail.appendAll(workload.thoughts(from, from + Batches.BATCH)).size(), Batches.BATCH);
    }
    return new double[0];
  }

  private String into() {
    return ", into " + Sizes.count(dataset.records()) + " records of runs";
  }
}
