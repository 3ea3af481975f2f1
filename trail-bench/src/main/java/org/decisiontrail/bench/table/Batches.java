package org.decisiontrail.bench.table;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Optional;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Dataset;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.bench.work.Sql;
import org.decisiontrail.bench.work.Workload;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;

/** Batches of 1,000 records into a large SQLite trail, beside Node on the same records. */
final class Batches {
  static final int BATCH = 1000;

  private Batches() {}

  static void run(Run run) throws Exception {
    Optional<NodePeer> peer = run.node();
    if (peer.isEmpty()) {
      return;
    }
    for (Content content : Content.values()) {
      try (Scratch scratch = new Scratch(run.data)) {
        compare(run, content, peer.get(), scratch);
      }
    }
    run.table.note(
        "Each round of batches opens the file, adds "
            + Sizes.count(run.sizes.batches() * (long) BATCH)
            + " records and closes it. Node's table has one more index, on `hash`, and no leaves.");
  }

  private static void compare(Run run, Content content, NodePeer peer, Scratch scratch)
      throws Exception {
    Dataset dataset = run.sizes.trail(content);
    Path ourFile = scratch.copyOf(dataset.in(run.data));
    Path nodeFile = nodeCopy(peer, dataset.in(run.data), scratch);
    int added = run.sizes.batches() * BATCH;

    Rounds rounds = run.rounds();
    Series ours =
        rounds.add(
            Series.Unit.RATE,
            s -> s.add(Rounds.seconds(() -> append(ourFile, content, added)) / added));
    Series node =
        rounds.add(
            Series.Unit.RATE,
            s -> s.add(peer.write(nodeFile, added, content, BATCH).work() / added));
    rounds.run();

    long total = dataset.records() + (run.sizes.rounds() + 1L) * added;
    Expect.intact(ourFile, total);
    Expect.intact(nodeFile, total);
    String work = "Batches of 1,000 into " + Sizes.count(dataset.records()) + " × " + content;
    run.table.add(work, ours, "Node", node, content.target(Target.speedAtLeast(2)));
  }

  private static void append(Path file, Content content, int records) {
    Workload workload = content.workload();
    try (Trail trail = Trail.on(SqliteStore.open(file))) {
      for (int from = 0; from < records; from += BATCH) {
        trail.appendAll(workload.thoughts(from, from + BATCH));
      }
    }
  }

  /** Returns a file of Node's own that holds a trail's records. */
  static Path nodeCopy(NodePeer peer, Path trail, Scratch scratch) throws Exception {
    Path nodeFile = scratch.newFile();
    peer.write(nodeFile, 0, Content.SHORT, BATCH);
    copyRecords(trail, nodeFile);
    return nodeFile;
  }

  /** Fills the table that Node made, in a fraction of the time that Node would need. */
  private static void copyRecords(Path trail, Path nodeFile) throws IOException, SQLException {
    try (Connection connection = Sql.sqlite(nodeFile)) {
      Sql.run(connection, "PRAGMA journal_mode = OFF", "PRAGMA cache_size = -1048576");
      try (PreparedStatement attach = connection.prepareStatement("ATTACH ? AS source")) {
        attach.setString(1, trail.toString());
        attach.execute();
      }
      Sql.run(
          connection,
          "INSERT INTO main.thought_records SELECT id, type, task_id, agent_id, content, timestamp,"
              + " prev_hash, hash, timestamp FROM source.thought_records ORDER BY seq",
          "DETACH source",
          "PRAGMA journal_mode = WAL");
    }
    Scratch.synced(nodeFile);
  }
}
