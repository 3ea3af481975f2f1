package org.decisiontrail.internal.verify;

import com.google.common.base.Suppliers;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.decisiontrail.DamageException;
import org.decisiontrail.Finding;
import org.decisiontrail.SourceKind;
import org.decisiontrail.TaskReport;
import org.decisiontrail.TrailReport;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The one verifier, for every kind of source. It streams each row once, and its memory grows with
 * tasks and erasure notes, not with records. Each instance makes one pass.
 */
public final class Verifier {
  private static final int RECORDS_PER_PROGRESS = 4096;
  private static final int EARLIER_ROWS_PER_SCAN = 64;

  /** Is shown each row once it has been judged, in order, on the calling thread. */
  public interface Listener {
    /** Takes a row and its finding, if it has one. What it throws ends the pass. */
    void row(Inspection inspection, @Nullable Finding finding);
  }

  private final Snapshot snapshot;
  private final SourceKind kind;
  private final Checks checks;
  private final Findings findings = new Findings();
  private final Anchoring anchoring;
  private final boolean logged = Chain.isLogged();
  private Listener listener = (inspection, finding) -> {};
  private TaskChains chains;
  private long from = Long.MIN_VALUE;
  private @Nullable Positions positions;
  private @Nullable Erasures erasures;
  private long rows;
  private long erased;

  /** Tells what the listener throws from damage that the store reports. */
  private boolean inListener;

  /** Prepares a pass over a snapshot of a source of the given kind. */
  public Verifier(Snapshot snapshot, SourceKind kind, Checks checks) {
    this.snapshot = snapshot;
    this.kind = kind;
    this.checks = checks;
    anchoring = new Anchoring(checks.checkpoints(), findings);
    chains = new TaskChains(snapshot, from);
  }

  /** Sets the listener. */
  public Verifier listen(Listener listener) {
    this.listener = listener;
    return this;
  }

  /** Verifies the whole trail. */
  public TrailReport trail() {
    if (kind == SourceKind.TRAIL) {
      positions = new Positions(snapshot.size(), Math.max(from, 0), findings);
    }
    reportingDamage(this::passOverTrail);
    long anchored = anchoring.finish();
    if (checks.deep()) {
      reportingDamage(() -> snapshot.findDamage().forEach(findings::addStoreDamage));
    }
    return report().anchoredRecords(anchored).build();
  }

  /** Verifies what follows a store's first {@code size} records, and takes those as they stand. */
  public TrailReport after(long size) {
    if (size > 0) {
      from = size;
      chains = new TaskChains(snapshot, from);
    }
    return trail();
  }

  /** Verifies one task's chain, as the store's index gives it. */
  public TaskReport task(String taskId) {
    reportingDamage(
        () -> {
          if (taskId.equals(ErasureNote.TASK)) {
            passOverErasureRecords();
          } else {
            chainsOf(Scan.all().where(Column.TASK_ID, taskId));
          }
        });
    return TaskReport.of(taskId, report().build());
  }

  /** Judges, for the listener alone, the rows of a scan that leaves out no row of their tasks. */
  public void chainsOf(Scan scan) {
    inspect(scan, this::judge);
  }

  private void passOverTrail() {
    Erasures notes = erasures();
    Supplier<Erasures> everyNote =
        Suppliers.memoize(() -> new Erasures(snapshot, 0, checks.trusted()));
    while (notes.nextCovered() < from) {
      long end = Math.min(from, notes.nextCovered() + EARLIER_ROWS_PER_SCAN);
      Scan earlier = Scan.all().from(notes.nextCovered()).through(end - 1).skippingContent();
      inspect(earlier, inspection -> passEarlier(inspection, notes, everyNote));
      notes.skipTo(end);
    }
    chainsOf(Scan.all().from(from));
    if (positions != null) {
      positions.finish();
    }
    if (notes.hasUnjudged()) {
      findings.addStoreDamage("the index of tasks lists an erasure that the rows do not hold");
    }
  }

  /** An earlier row is taken as it stands, unless a new note that does not count has erased it. */
  private void passEarlier(Inspection inspection, Erasures notes, Supplier<Erasures> everyNote) {
    Row row = inspection.row();
    boolean named = notes.nextCovered() == row.position();
    Erasures.Cover cover = notes.pass(inspection);
    boolean unexplained =
        cover != Erasures.Cover.TRUSTED && named && row.bytes(Column.CONTENT) == null;
    if (unexplained && everyNote.get().pass(inspection) != Erasures.Cover.TRUSTED) {
      findings.add(Findings.contentMissing(row, cover));
    }
  }

  /** A note is judged by the rows that it covers, so they must go by too. */
  private void passOverErasureRecords() {
    Erasures notes = erasures();
    inspect(
        Scan.all(),
        inspection -> {
          if (ErasureNote.isInTask(inspection.row())) {
            judge(inspection);
          } else {
            notes.pass(inspection);
          }
        });
  }

  private void inspect(Scan scan, Consumer<Inspection> consumer) {
    try (Inspector inspector = new Inspector(kind, consumer)) {
      try {
        snapshot.scan(
            scan,
            row -> {
              inspector.add(row);
              return true;
            });
      } catch (DamageException e) {
        if (!inListener) {
          inspector.drain(); // The rows before the damage still count.
        }
        throw e;
      }
      inspector.drain();
    }
  }

  private void reportingDamage(Runnable work) {
    try {
      work.run();
    } catch (DamageException e) {
      if (inListener) {
        throw e;
      }
      findings.addStoreDamage(String.valueOf(e.getMessage()));
    }
  }

  private void judge(Inspection inspection) {
    Row row = inspection.row();
    Finding misplaced = positions == null ? null : positions.check(row);
    // One task's pass reads the notes only if it meets a record with no content.
    Erasures.Cover cover =
        erasures != null || inspection.hash() == null
            ? erasures().pass(inspection)
            : Erasures.Cover.NONE;
    Chain chain = chains.of(row);
    Finding finding = chain.check(inspection, cover);
    if (ErasureNote.isInTask(row)) {
      Finding mismatch = erasures().judge(row);
      finding = finding == null ? mismatch : finding;
    }
    chain.add(row, finding, logged);
    finding = finding == null ? misplaced : finding;
    if (finding != null) {
      findings.add(finding);
    }
    if (cover == Erasures.Cover.TRUSTED && inspection.malformation() == null) {
      erased++;
    }
    anchoring.add(inspection.leafHash());

    inListener = true;
    listener.row(inspection, finding);
    if (++rows % RECORDS_PER_PROGRESS == 0) {
      checks.progress().accept(rows);
    }
    inListener = false;
  }

  private Erasures erasures() {
    if (erasures == null) {
      erasures = new Erasures(snapshot, from, checks.trusted());
    }
    return erasures;
  }

  private TrailReport.Builder report() {
    TrailReport.Builder report = TrailReport.builder(kind);
    chains.addTo(report);
    findings.addTo(report);
    return report.erasedRecords(erased, !checks.trusted().isEmpty());
  }
}
