package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Query;
import org.decisiontrail.RequireResult;
import org.decisiontrail.TaskReport;
import org.decisiontrail.TaskSummary;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.TrailReport;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.read.CheckedSource;
import org.decisiontrail.internal.read.Listing;
import org.decisiontrail.internal.transfer.Exporter;
import org.decisiontrail.internal.verify.Checks;
import org.decisiontrail.internal.verify.Scope;
import org.decisiontrail.internal.verify.Verifier;
import org.decisiontrail.internal.write.WritePath;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.TrailSource;
import org.decisiontrail.spi.TrailStore;

/**
 * Reads and verifies a trail, and never changes its records. Thread-safe; each call sees one
 * snapshot.
 *
 * <p>Reads return records as stored, tampered with or not, and throw {@link DamageException} for a
 * row that is no record at all. Verification returns what it finds as a report.
 */
public sealed class TrailReader implements AutoCloseable permits Trail {
  private final TrailSource source;

  TrailReader(TrailSource source) {
    this.source = source;
  }

  /** Returns a reader that owns the source, and closes it. */
  public static TrailReader on(TrailSource source) {
    requireNonNull(source, "source");
    return new TrailReader(
        source instanceof TrailStore store
            ? new WritePath(store, null)
            : new CheckedSource(source));
  }

  /** Returns the record that has an id. */
  public final Optional<ThoughtRecord> get(String id) {
    return source.read(snapshot -> Listing.byId(snapshot, id).map(Rows::toRecord));
  }

  /**
   * Returns a query's records. There is no limit unless the query has one.
   *
   * @throws InvalidInputException if the query goes on after an unknown id
   */
  public final List<ThoughtRecord> list(Query query) {
    List<ThoughtRecord> records = new ArrayList<>();
    forEach(query, records::add);
    return Collections.unmodifiableList(records);
  }

  /**
   * Streams a query's records to an action, on the calling thread, and returns how many there were.
   *
   * @throws InvalidInputException if the query goes on after an unknown id
   */
  public final long forEach(Query query, Consumer<? super ThoughtRecord> action) {
    return source.read(
        snapshot ->
            Listing.visit(
                snapshot,
                query,
                record -> {
                  action.accept(record);
                  return true;
                }));
  }

  /** Returns every task, in order of its first record. */
  public final List<TaskSummary> tasks() {
    return source.read(Listing::tasks);
  }

  /**
   * Verifies one task's chain. An unknown task is valid, with no records.
   *
   * @throws InvalidInputException if the id is blank, as an unset variable leaves it, and no record
   *     has it
   */
  public final TaskReport verifyTask(String taskId) {
    return source.read(snapshot -> verifyTask(snapshot, Query.task(taskId), Set.of()));
  }

  /** Verifies one task's chain, in which only an erasure that a trusted key signed counts. */
  public final TaskReport verifyTask(String taskId, TrustedKeys keys) {
    return source.read(snapshot -> verifyTask(snapshot, Query.task(taskId), keys.keys()));
  }

  /**
   * A gate: verifies the query's task and, if it is intact, looks for a record that matches.
   *
   * @throws InvalidInputException if the query names no task
   */
  public final RequireResult require(Query query) {
    return source.read(
        snapshot -> {
          TaskReport report = verifyTask(snapshot, query, Set.of());
          List<ThoughtRecord> found = new ArrayList<>(1);
          if (report.valid()) {
            Listing.visit(snapshot, query, record -> !found.add(record));
          }
          return RequireResult.of(found.isEmpty() ? null : found.get(0), report);
        });
  }

  /**
   * Verifies every chain, and that no record is missing or planted. Without a checkpoint, it cannot
   * see a forger who recomputed every hash, or an older copy put back.
   */
  public final TrailReport verify() {
    return verify(VerifyOptions.builder().build());
  }

  /**
   * Verifies the whole trail, and that its first records are those that a checkpoint signed. An
   * erasure counts if it is signed by a key that the checkpoint was read or made with, so after a
   * rotation those must include the earlier keys.
   */
  public final TrailReport verify(Checkpoint checkpoint) {
    return verify(VerifyOptions.builder().checkpoint(checkpoint).build());
  }

  /** Verifies the whole trail in one pass, with options. */
  public final TrailReport verify(VerifyOptions options) {
    return source.read(snapshot -> verifier(snapshot, options).verify(Scope.TRAIL));
  }

  /**
   * Verifies the whole trail against the anchor's newest checkpoint, now and then after each
   * interval, on daemon threads that all schedules share. It reads in short snapshots with rests
   * between, so a round takes about twice as long as {@link #verify} and holds nothing up.
   *
   * @param keys those whose checkpoints and erasures count
   */
  public final VerificationSchedule verifyEvery(
      Duration interval, Anchor anchor, TrustedKeys keys, VerificationListener listener) {
    requireNonNull(anchor, "anchor");
    requireNonNull(keys, "keys");
    return verifyEvery(
        interval,
        () -> {
          String newest =
              anchor
                  .load()
                  .orElseThrow(() -> new InvalidInputException("the anchor holds no checkpoint"));
          return VerifyOptions.builder().checkpoint(Checkpoint.parse(newest, keys)).build();
        },
        listener);
  }

  /** Verifies on the same schedule, with options that are asked for afresh in each round. */
  public final VerificationSchedule verifyEvery(
      Duration interval, Supplier<VerifyOptions> options, VerificationListener listener) {
    return new VerificationSchedule(source, interval, options, listener).start();
  }

  /**
   * Writes every record as JSON Lines, verifying as it goes. The stream is flushed, not closed.
   *
   * @return the report, which must be looked at: an export shows less than a store does, so it can
   *     hide a finding
   */
  public final TrailReport export(OutputStream out) {
    return export(out, VerifyOptions.builder().build());
  }

  /** Exports as {@link #export(OutputStream)} does, verifying with options. */
  public final TrailReport export(OutputStream out, VerifyOptions options) {
    return source.read(snapshot -> Exporter.export(verifier(snapshot, options), out));
  }

  /** Returns the trail's checkpoints and proofs. */
  public final TrailLog log() {
    return new TrailLog(source, TrustedKeys.NONE, count -> {});
  }

  /** Closes the source. */
  @Override
  public void close() {
    source.close();
  }

  private Verifier verifier(Snapshot snapshot, VerifyOptions options) {
    return new Verifier(snapshot, source.kind(), options.checks());
  }

  private TaskReport verifyTask(Snapshot snapshot, Query query, Set<VerifierKey> trusted) {
    String taskId =
        query.taskId().orElseThrow(() -> new InvalidInputException("\"task_id\" is missing"));
    TaskReport report =
        TaskReport.of(
            taskId,
            new Verifier(snapshot, source.kind(), Checks.trusting(trusted))
                .verify(Scope.task(taskId)));
    if (report.chain().recordCount() == 0) {
      Listing.refuseBlank(Column.TASK_ID, query.taskId());
    }
    return report;
  }
}
