package org.decisiontrail.bench.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.decisiontrail.Query;
import org.decisiontrail.TaskSummary;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.core.TrailReader;
import org.decisiontrail.jdbc.SqliteStore;

/**
 * A JVM that keeps a trail open, and answers each line of its input with the seconds that the
 * question took and a digest of the answer. It also runs on the release's jar, so it uses nothing
 * newer.
 */
public final class LookupProcess {
  static final String TASKS = "tasks";

  private LookupProcess() {}

  /** Takes the trail's file. A question is "tasks", or the time to list from. */
  public static void main(String[] args) throws IOException {
    try (TrailReader reader = TrailReader.on(SqliteStore.openReadOnly(Path.of(args[0])))) {
      BufferedReader questions = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = questions.readLine(); line != null; line = questions.readLine()) {
        long start = System.nanoTime();
        Stream<String> answer =
            line.equals(TASKS)
                ? reader.tasks().stream().map(LookupProcess::text).sorted()
                : reader.list(Query.builder().since(Instant.parse(line)).build()).stream()
                    .map(ThoughtRecord::hash);
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.println(seconds + " " + digest(answer));
      }
    }
  }

  static String digest(Stream<String> answer) {
    List<String> lines = answer.toList();
    return lines.size() + ":" + lines.hashCode();
  }

  private static String text(TaskSummary task) {
    return task.taskId()
        + " "
        + task.recordCount()
        + " "
        + task.firstTimestamp()
        + " "
        + task.lastTimestamp();
  }
}
