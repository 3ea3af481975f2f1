package org.decisiontrail.bench.table;

import java.util.Locale;
import org.decisiontrail.Thought;
import org.decisiontrail.bench.work.Dataset;
import org.decisiontrail.bench.work.Workload;

/** How much work each measurement does. */
record Sizes(
    int rounds, int records, int hashes, int appends, int batches, int largest, int floodSeconds) {
  static final Sizes FULL = new Sizes(5, 1_000_000, 100_000, 10_000, 20, 64, 60);
  static final Sizes QUICK = new Sizes(1, 10_000, 4_000, 256, 1, 10, 2);

  Dataset trail(Content content) {
    int count = content == Content.SHORT ? records : records / 10;
    return new Dataset(count, Workload.TASKS, content.length);
  }

  Sizes withRounds(int count) {
    return new Sizes(count, records, hashes, appends, batches, largest, floodSeconds);
  }

  Dataset runs() {
    return Dataset.ofRuns(records, Content.SHORT.length);
  }

  Dataset tenthOfRuns() {
    return Dataset.ofRuns(records / 10, Content.SHORT.length);
  }

  Dataset tenth() {
    return new Dataset(records / 10, Workload.TASKS, Content.SHORT.length);
  }

  Dataset tenfold() {
    return new Dataset(records * 10, Workload.TASKS, Content.SHORT.length);
  }

  Dataset oneRecordTasks() {
    return new Dataset(records, records, Content.SHORT.length);
  }

  Dataset largestRecords() {
    return new Dataset(largest, 1, Thought.MAX_CONTENT_BYTES);
  }

  int appends(Content content) {
    return content == Content.SHORT ? appends : appends / 4;
  }

  static String count(long records) {
    return String.format(Locale.ROOT, "%,d", records);
  }
}
