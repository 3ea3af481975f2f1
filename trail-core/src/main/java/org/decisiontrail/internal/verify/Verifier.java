package org.decisiontrail.internal.verify;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.decisiontrail.DamageException;
import org.decisiontrail.Finding;
import org.decisiontrail.SourceKind;
import org.decisiontrail.TrailReport;
import org.decisiontrail.internal.note.TreeRoot;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The one verifier, for every kind of source. It streams each row once, and its memory grows with
 * tasks and erasure notes, not with records.
 */
public record Verifier(Snapshot snapshot, SourceKind kind, Checks checks) {
  private static final int RECORDS_PER_PROGRESS = 4096;
  private static final int EARLIER_ROWS_PER_SCAN = 64;

  /** Carries what a check throws past the place where the store's damage becomes a finding. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final DamageException reason;

    Stop(DamageException reason) {
      this.reason = reason;
    }
  }

  /** Verifies a scope in one pass, with any further checks over its rows. */
  public TrailReport verify(Scope scope, StreamCheck... more) {
    Findings findings = new Findings();
    List<TreeRoot> roots = new ArrayList<>(checks.checkpoints());
    roots.addAll(checks.times().history());
    List<StreamCheck> stream = new ArrayList<>(List.of(new Anchoring(roots, findings)));
    if (scope.equals(Scope.TRAIL)) {
      Collections.addAll(stream, new DatingCheck(checks.times(), findings), new ClockWarnings());
    }
    Collections.addAll(stream, more);
    stream.add(progress());
    RowJudge judge = new RowJudge(snapshot, kind, scope, checks.trusted(), findings);
    reportingDamage(
        findings,
        () -> {
          if (scope.toTheEnd()) {
            passEarlierRows(scope.rows().first(), judge.erasures(), findings);
          }
          inspect(
              scope.rows(),
              inspection -> {
                if (scope.judged().test(inspection.row())) {
                  show(stream, inspection, judge.judge(inspection));
                } else {
                  judge.pass(inspection);
                }
              });
          judge.finish();
        });
    TrailReport.Builder report = TrailReport.builder(kind);
    stream.forEach(check -> check.finish(report));
    if (checks.deep()) {
      reportingDamage(findings, () -> snapshot.findDamage().forEach(findings::addStoreDamage));
    }
    judge.addTo(report, !checks.trusted().isEmpty());
    findings.addTo(report);
    return report.build();
  }

  /**
   * Hands each judged row to an action, or refuses at the first finding.
   *
   * @param outcome what was then not done, and what to do
   */
  public TrailReport requireIntact(Scope scope, String outcome, Consumer<Inspection> action) {
    TrailReport report =
        verify(
            scope,
            (inspection, finding) -> {
              refuseOn(finding, outcome);
              action.accept(inspection);
            });
    refuseOn(Iterables.getFirst(report.findings(), null), outcome);
    return report;
  }

  /** Turns a finding, if there is one, into the failure of what needs an intact trail. */
  public static void refuseOn(@Nullable Finding finding, String outcome) {
    if (finding != null) {
      String record =
          finding
              .recordId()
              .map(
                  id ->
                      " in record "
                          + Printable.quote(id)
                          + " at position "
                          + finding.position().orElseThrow())
              .orElse("");
      throw new DamageException(
          finding.reason() + record + " (" + finding.detail() + "); " + outcome);
    }
  }

  private StreamCheck progress() {
    AtomicLong rows = new AtomicLong();
    return (inspection, finding) -> {
      if (rows.incrementAndGet() % RECORDS_PER_PROGRESS == 0) {
        checks.progress().accept(rows.get());
      }
    };
  }

  /** An earlier row is taken as it stands, unless a new note that does not count has erased it. */
  private void passEarlierRows(long from, Erasures notes, Findings findings) {
    Supplier<Erasures> everyNote =
        Suppliers.memoize(() -> new Erasures(snapshot, 0, checks.trusted()));
    while (notes.nextCovered() < from) {
      long end = Math.min(from, notes.nextCovered() + EARLIER_ROWS_PER_SCAN);
      inspect(
          Scan.all().from(notes.nextCovered()).through(end - 1).skippingContent(),
          inspection -> {
            Row row = inspection.row();
            boolean named = notes.nextCovered() == row.position();
            Erasures.Cover cover = notes.pass(inspection);
            boolean unexplained =
                cover != Erasures.Cover.TRUSTED && named && row.bytes(Column.CONTENT) == null;
            if (unexplained && everyNote.get().pass(inspection) != Erasures.Cover.TRUSTED) {
              findings.add(Findings.contentMissing(row, cover));
            }
          });
      notes.skipTo(end);
    }
  }

  /** Hashes the rows of a scan, and hands them on in order without judging them. */
  public void inspect(Scan scan, Consumer<Inspection> consumer) {
    try (Inspector inspector = new Inspector(kind, consumer)) {
      try {
        snapshot.scan(
            scan,
            row -> {
              inspector.add(row);
              return true;
            });
      } catch (DamageException e) {
        inspector.drain(); // The rows before the damage still count.
        throw e;
      }
      inspector.drain();
    }
  }

  private static void show(
      List<StreamCheck> stream, Inspection inspection, @Nullable Finding finding) {
    try {
      for (StreamCheck check : stream) {
        check.row(inspection, finding);
      }
    } catch (DamageException e) {
      throw new Stop(e);
    }
  }

  private static void reportingDamage(Findings findings, Runnable work) {
    try {
      work.run();
    } catch (Stop stop) {
      throw stop.reason;
    } catch (DamageException e) {
      findings.addStoreDamage(String.valueOf(e.getMessage()));
    }
  }
}
