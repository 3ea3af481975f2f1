package org.decisiontrail.bench.table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.decisiontrail.Query;
import org.decisiontrail.Thought;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.bench.work.Workload;
import org.decisiontrail.core.Step;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;

/** Searching a trail of steps for what few of them hold, beside verifying it. */
final class Searches {
  private static final int MATCHES = 10;
  private static final int BATCH = 10_000;

  private Searches() {}

  static void run(Run run) throws Exception {
    int records = run.sizes.records();
    try (Scratch scratch = new Scratch(run.data);
        Trail trail = run.sizes.runs().on(SqliteStore.openOrCreate(scratch.newFile()))) {
      Workload workload = run.sizes.runs().workload();
      for (int from = 0; from < records; from += BATCH) {
        List<Thought> steps = new ArrayList<>();
        for (Thought thought : workload.thoughts(from, Math.min(records, from + BATCH))) {
          int position = from + steps.size();
          steps.add(step(thought, position, position % (records / MATCHES) == 0));
        }
        trail.appendAll(steps);
      }
      Map<String, Query> queries = new LinkedHashMap<>();
      queries.put("--grep", Query.builder().grep("Zeppelin").build());
      queries.put(
          "--grep --ignore-case", Query.builder().grep("zeppelin").ignoreCase(true).build());
      queries.put("--label", Query.builder().label("customer", "rare").build());

      Rounds rounds = run.rounds();
      Series verify = rounds.timed(() -> Expect.intact(trail.verify(), records));
      Map<String, Series> searches = new LinkedHashMap<>();
      queries.forEach(
          (flags, query) ->
              searches.put(
                  flags, rounds.timed(() -> Expect.records(trail.list(query).size(), MATCHES))));
      rounds.run();
      searches.forEach(
          (flags, search) ->
              run.table.add(
                  "`list " + flags + "`, " + MATCHES + " of " + Sizes.count(records) + " steps",
                  search,
                  "`verify`",
                  verify,
                  Target.timeAtMost(0.5)));
      run.table.note(
          "Searches are the library's calls, on steps that each have a label and 256 B of text.");
    }
  }

  private static Thought step(Thought plain, int position, boolean rare) {
    return Step.message("user")
        .text(rare ? plain.content() + " Zeppelin" : plain.content())
        .label("customer", rare ? "rare" : Integer.toString(position % 1000))
        .build()
        .thought()
        .taskId(plain.taskId())
        .agentId(plain.agentId())
        .build();
  }
}
