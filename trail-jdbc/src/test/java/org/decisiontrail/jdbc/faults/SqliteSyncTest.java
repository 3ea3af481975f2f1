package org.decisiontrail.jdbc.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A kill spares the page cache, so only the order of system calls shows that a record was synced.
 */
@Tag("slow")
class SqliteSyncTest {
  private static final Pattern REPORT = Pattern.compile(" write\\(1<.*\"(\\w+)\\|(\\S+) ");
  private static final Pattern LOG_SYNC = Pattern.compile(" f(data)?sync\\(\\d+<[^>]*-wal>");
  private static final Pattern LOG_WRITE = Pattern.compile(" p?write(64)?\\(\\d+<[^>]*-wal>");
  private static final Pattern FIRST_ID = Pattern.compile("sync-([\\w-]+)/0");

  @Test
  void eachAcknowledgementComesAfterASyncOfItsRecord(@TempDir Path temporary) throws Exception {
    Strace.require();
    Path folder = temporary.toRealPath();
    Path file = folder.resolve("trail.db");
    Strace strace = new Strace(folder.resolve("strace.log"));
    // With -z a call is logged when it has succeeded, so the lines are in order of completion.
    List<String> command =
        strace.around(
            Child.java(folder, Worker.class, file),
            "write,pwrite64,fsync,fdatasync",
            List.of(),
            "-z",
            "-s",
            "4096");
    Ledger ledger = new Ledger();
    int wanted = Tally.rounds(40, 1000);
    try (Child child = new Child(command, ledger)) {
      Batch batch = new Batch("sync-alone", 1, 10);
      assertThat(child.append(batch)).isTrue();
      assertThat(child.append(batch)).as("a retry, which adds no record").isTrue();
      child.send("flood sync-shared");
      for (int i = 0; i < wanted; i++) {
        child.await("ACKNOWLEDGED");
      }
      child.expectExit(0);
    }

    List<String> trace = strace.lines();
    List<Boolean> synced = wereSynced(trace);
    assertThat(synced)
        .hasSize((int) ledger.count(Outcome.Kind.ACKNOWLEDGED) + 1)
        .containsOnly(true);
    assertThat(wereSynced(trace.stream().filter(LOG_SYNC.asPredicate().negate()).toList()))
        .as("the same trace without its syncs")
        .containsOnly(false);
    assertThat(
            trace.stream()
                .dropWhile(LOG_WRITE.asPredicate().negate())
                .takeWhile(line -> !line.contains("ACKNOWLEDGED")))
        .as("the new log's name is synced too")
        .anyMatch(line -> line.contains("sync(") && line.contains("<" + folder + ">"));
    Tally tally = new Tally();
    synced.forEach(each -> tally.add("acknowledgements after a sync"));
    try (Trail trail = Trail.on(SqliteStore.open(file))) {
      ledger.settle(trail, tally);
    }
    tally.print("SQLite sync order");
  }

  /**
   * Tells of each acknowledgement whether the log was synced after its append began, and after its
   * first record was written there.
   */
  private static List<Boolean> wereSynced(List<String> trace) {
    Map<String, Integer> begun = new HashMap<>();
    Map<String, Integer> written = new HashMap<>();
    int lastSync = -1;
    List<Boolean> verdicts = new ArrayList<>();
    for (int at = 0; at < trace.size(); at++) {
      String line = trace.get(at);
      Matcher report = REPORT.matcher(line);
      if (LOG_SYNC.matcher(line).find()) {
        lastSync = at;
      } else if (LOG_WRITE.matcher(line).find()) {
        for (Matcher id = FIRST_ID.matcher(line); id.find(); ) {
          written.putIfAbsent("sync-" + id.group(1), at);
        }
      } else if (report.find()) {
        String batch = report.group(2);
        if (report.group(1).equals("ACKNOWLEDGED")) {
          verdicts.add(lastSync > begun.get(batch) && lastSync > written.getOrDefault(batch, at));
        } else {
          begun.put(batch, at);
        }
      }
    }
    return verdicts;
  }
}
