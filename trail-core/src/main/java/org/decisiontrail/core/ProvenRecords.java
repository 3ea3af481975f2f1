package org.decisiontrail.core;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.spi.Row;
import org.jspecify.annotations.Nullable;

/** What a verified proof shows. Check that its origin is the trail you asked about. Immutable. */
public final class ProvenRecords {
  private final Checkpoint checkpoint;
  private final @Nullable String taskId;
  private final List<ThoughtRecord> records;
  private final List<Long> positions;

  ProvenRecords(Checkpoint checkpoint, Optional<String> taskId, List<Row> rows) {
    this.checkpoint = checkpoint;
    this.taskId = taskId.orElse(null);
    // Decoded when asked for, or a large proof would be in memory twice.
    records = Collections.unmodifiableList(Lists.transform(rows, Rows::toRecord));
    positions = rows.stream().map(Row::position).toList();
  }

  /** Returns the checkpoint that covers the records. */
  public Checkpoint checkpoint() {
    return checkpoint;
  }

  /** Returns the task, if these are all of its records that the checkpoint covers. */
  public Optional<String> taskId() {
    return Optional.ofNullable(taskId);
  }

  /**
   * Returns the one record, or the task's records in order. A task's record may have no content: it
   * was erased, or left out by someone who passed the proof on.
   */
  public List<ThoughtRecord> records() {
    return records;
  }

  /** Returns the position of each record in the trail. */
  public List<Long> positions() {
    return positions;
  }

  @Override
  public String toString() {
    return records.size() + " of " + checkpoint;
  }
}
