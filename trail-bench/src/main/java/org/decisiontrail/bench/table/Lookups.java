package org.decisiontrail.bench.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.bench.report.Series;
import org.decisiontrail.bench.report.Target;
import org.decisiontrail.bench.work.Child;
import org.decisiontrail.bench.work.Dataset;
import org.decisiontrail.bench.work.Scratch;
import org.decisiontrail.bench.work.Sql;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;

/** Questions to a large trail, in a warm JVM, beside the same to the release. */
final class Lookups implements AutoCloseable {
  private static final int MATCHES = 10;

  /** The release's jar has no logger, and would warn of that. */
  private static final List<String> QUIET = List.of("-Dslf4j.internal.verbosity=ERROR");

  private final Process process;
  private final BufferedReader answers;

  private Lookups(String classPath, Path file) throws IOException {
    process =
        new ProcessBuilder(
                Child.javaCommand(classPath, QUIET, LookupProcess.class, List.of(file.toString())))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    answers = process.inputReader(UTF_8);
  }

  static void run(Run run) throws Exception {
    Optional<Launcher> release = run.released();
    if (release.isEmpty()) {
      return;
    }
    Dataset dataset = run.sizes.runs();
    try (Scratch scratch = new Scratch(run.data)) {
      Path file = scratch.copyOf(dataset.in(run.data));
      List<ThoughtRecord> newest;
      try (Trail trail = dataset.on(SqliteStore.open(file))) {
        newest =
            trail.appendAll(
                dataset.workload().thoughts(dataset.records(), dataset.records() + MATCHES));
      }
      String listed = LookupProcess.digest(newest.stream().map(ThoughtRecord::hash));
      String tasks = LookupProcess.digest(tasksBySql(file).stream().sorted());
      String of = Sizes.count(dataset.records()) + " records of runs, warm";
      Path copy = scratch.copyOf(file);
      try (Lookups ours = new Lookups(System.getProperty("java.class.path"), file);
          Lookups theirs = new Lookups(classPathOf(release.get()), copy)) {
        ours.compare(
            run,
            theirs,
            "`list --since`, " + MATCHES + " of " + of,
            newest.get(0).timestamp(),
            listed,
            8);
        ours.compare(run, theirs, "`tasks`, " + of, LookupProcess.TASKS, tasks, 5);
      }
    }
    run.table.note(
        "`list --since` and `tasks` are the library's calls, in one JVM for each version that keeps its file open. The matches are the newest records.");
  }

  private void compare(
      Run run, Lookups released, String work, String question, String answer, int times)
      throws Exception {
    Rounds rounds = run.rounds();
    Series now = rounds.add(Series.Unit.TIME, s -> s.add(ask(question, answer)));
    Series then = rounds.add(Series.Unit.TIME, s -> s.add(released.ask(question, answer)));
    rounds.run();
    run.table.add(work, now, Release.NAME, then, Target.speedAtLeast(times));
  }

  private double ask(String question, String expected) throws IOException {
    process.getOutputStream().write((question + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    String line = answers.readLine();
    if (line == null || !line.endsWith(" " + expected)) {
      throw new IllegalStateException(question + " gave " + line + "; expected " + expected);
    }
    return Double.parseDouble(line.substring(0, line.indexOf(' ')));
  }

  /** The release's jar, and of today's code only the benchmark's own. */
  private static String classPathOf(Launcher release) throws URISyntaxException {
    Path own =
        Path.of(LookupProcess.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return Launcher.jarIn(release.root()) + File.pathSeparator + own;
  }

  private static List<String> tasksBySql(Path file) throws SQLException {
    List<String> tasks = new ArrayList<>();
    try (Connection connection = Sql.sqlite(file);
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT task_id || ' ' || count(*) || ' ' || min(timestamp) || ' ' || max(timestamp)"
                    + " FROM thought_records GROUP BY task_id")) {
      while (rows.next()) {
        tasks.add(rows.getString(1));
      }
    }
    return tasks;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
