package org.decisiontrail.internal.recover;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.decisiontrail.RecoveryChange;
import org.decisiontrail.RecoveryChange.Kind;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.jspecify.annotations.Nullable;

/** Counts what a recovery changes, keeps the first of each kind, and knows which tasks to tell. */
public final class Changes {
  static final int KEPT = 1000;

  private final Map<Kind, List<RecoveryChange>> kept = new EnumMap<>(Kind.class);
  private final Multiset<Kind> counts = EnumMultiset.create(Kind.class);
  private final Map<String, Set<Kind>> tasks = new LinkedHashMap<>();
  private final boolean listsAllRefilled;

  Changes(boolean listsAllRefilled) {
    this.listsAllRefilled = listsAllRefilled;
  }

  /** Returns how many changes of a kind there are. */
  public long count(Kind kind) {
    return counts.count(kind);
  }

  /** Returns those that were kept. */
  public List<RecoveryChange> list(Kind kind) {
    return List.copyOf(kept.getOrDefault(kind, List.of()));
  }

  void add(Kind kind, Candidate record, String reason) {
    if (counts.add(kind, 1) < KEPT || (kind == Kind.REFILLED && listsAllRefilled)) {
      Row row = record.row();
      kept.computeIfAbsent(kind, unused -> new ArrayList<>())
          .add(
              RecoveryChange.of(
                  row.position(),
                  Optional.ofNullable(Rows.text(row, Column.ID)),
                  reason,
                  Optional.ofNullable(kind == Kind.RELINKED ? Rows.text(row, Column.HASH) : null)));
    }
  }

  /** Notes that a task's own story must show a change. */
  void tell(Kind kind, @Nullable String taskId) {
    if (taskId != null) {
      tasks.computeIfAbsent(taskId, unused -> EnumSet.noneOf(Kind.class)).add(kind);
    }
  }

  Map<String, Set<Kind>> tasks() {
    return tasks;
  }

  /** Returns a record's task, unless that is the trail's own or cannot be read. */
  static @Nullable String taskOf(Candidate record) {
    byte[] task = record.row().bytes(Column.TASK_ID);
    return task == null || !Utf8.isWellFormed(task) || Rows.isReserved(record.row())
        ? null
        : new String(task, UTF_8);
  }
}
