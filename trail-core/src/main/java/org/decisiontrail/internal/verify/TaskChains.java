package org.decisiontrail.internal.verify;

import java.util.LinkedHashMap;
import java.util.Map;
import org.decisiontrail.TrailReport;
import org.decisiontrail.VerificationResult;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.read.Listing;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;

/** Each task's chain, in order of the task's first row. */
final class TaskChains {
  private final Map<String, Chain> chains = new LinkedHashMap<>();
  private final Snapshot snapshot;
  private final long from;

  /** Prepares for the rows from a position on, which link to those that the store has before it. */
  TaskChains(Snapshot snapshot, long from) {
    this.snapshot = snapshot;
    this.from = from;
  }

  /** Returns the chain of a row's task. Rows with no task id share the chain of the empty id. */
  Chain of(Row row) {
    return chains.computeIfAbsent(Rows.requiredText(row, Column.TASK_ID), this::start);
  }

  void addTo(TrailReport.Builder report) {
    chains.forEach(
        (taskId, chain) -> {
          VerificationResult result = chain.result();
          if (result.recordCount() > 0) {
            report.task(taskId, result);
          }
        });
  }

  private Chain start(String taskId) {
    Chain chain = new Chain();
    if (from > 0) {
      Scan earlier = Scan.all().where(Column.TASK_ID, taskId).through(from - 1);
      Listing.first(snapshot, earlier.descending().skippingContent()).ifPresent(chain::follow);
    }
    return chain;
  }
}
