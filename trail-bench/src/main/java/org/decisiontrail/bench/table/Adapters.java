package org.decisiontrail.bench.table;

import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.core.Recorder;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;

/** What recording adds to an agent's turn, beside the appends that the turn must wait for. */
final class Adapters {
  private static final int STEPS_A_TURN = 5;

  /** Answers a question by one round of tools. */
  interface Agent {
    String ask(String question);
  }

  /** Makes an agent on a model that takes this long. It is recorded if there is a trail. */
  private interface Framework {
    Agent agent(Optional<Trail> trail, Runnable thinking);
  }

  private Adapters() {}

  static void run(Run run) throws Exception {
    for (int millis : new int[] {5, 0}) {
      compare(run, "LangChain4j", LangChain4jAgent::on, millis);
      compare(run, "Spring AI", SpringAiAgent::on, millis);
    }
    run.table.note(
        "An agent's turn is a question, a reply with a tool call, its result and an answer, on a"
            + " model within the JVM. The figure is the turn's time less that of an unrecorded one."
            + " The turn must wait for two commits; the baseline makes two appends, each after the"
            + " model's pause.");
  }

  private static void compare(Run run, String name, Framework framework, int millis)
      throws Exception {
    Runnable thinking = () -> LockSupport.parkNanos(millis * 1_000_000L);
    int turns = run.sizes.appends() / (millis == 0 ? 4 : 25);
    String question = Content.SHORT.workload().thoughts(0, 1).get(0).content();
    try (Scratch scratch = new Scratch(run.data);
        Trail trail = Trail.on(SqliteStore.openOrCreate(scratch.newFile()));
        Trail bare = run.sizes.runs().on(SqliteStore.openOrCreate(scratch.newFile()))) {
      Agent recorded = framework.agent(Optional.of(trail), thinking);
      Agent plain = framework.agent(Optional.empty(), thinking);
      Recorder recorder = bare.task("task").agent("agent");
      Rounds rounds = run.rounds();
      Series appends = rounds.extra(Series.Unit.TIME);
      Series added =
          rounds.add(
              Series.Unit.TIME,
              series -> {
                double more = 0;
                double waits = 0;
                for (int i = 0; i < turns; i++) {
                  more += seconds(recorded, question) - seconds(plain, question);
                  for (int commit = 0; commit < 2; commit++) {
                    thinking.run();
                    waits += Rounds.seconds(() -> recorder.plan(question));
                  }
                }
                series.add(more / turns);
                appends.add(waits / turns);
              });
      rounds.run();
      Expect.intact(trail.verify(), (run.sizes.rounds() + 1L) * turns * STEPS_A_TURN);
      run.table.add(
          "Recording a turn of " + name + ", on a model that takes " + millis + " ms",
          added,
          "two appends",
          appends,
          Target.timeAtMost(1.5));
    }
  }

  private static double seconds(Agent agent, String question) throws Exception {
    return Rounds.seconds(
        () -> Expect.that(agent.ask(question).equals("found"), "the tool did not run"));
  }
}
