package org.decisiontrail.cli.view;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.decisiontrail.RecoveryChange;
import org.decisiontrail.RecoveryChange.Kind;
import org.decisiontrail.TrailReport;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.RecoveryPlan;
import org.decisiontrail.internal.shared.Printable;

/**
 * A recovery for the person who decides on it: what was found, what changes, and what comes next.
 */
public record PlanView(Consumer<String> out, RecoveryPlan plan) {
  private static final int SHOWN = 20;

  /** Shows the plan, given the choice about displaced records if one was made. */
  public void show(Optional<Boolean> keepDisplaced) {
    boolean done = plan.checkpoint().isPresent();
    out.accept(
        (done ? "RECOVERED: " : "PLAN: keep ")
            + Words.count(plan.carriedRecords(), "record")
            + ", of which "
            + Words.number(plan.signedRecords())
            + " signed and reproduced exactly."
            + (done ? "" : " Nothing was written."));
    section(
        Kind.DISPLACED,
        "Displaced"
            + keepDisplaced
                .map(keep -> keep ? ", and kept" : ", and dropped")
                .orElse(", for you to decide on"),
        "Honest writes after a restore, or planted. Read them with: trail get ID --db DAMAGED");
    found();
    section(
        Kind.RESTORED,
        "Restored",
        "As they were written, from a copy or by computing a hash again.");
    section(Kind.RELINKED, "Re-linked", "The same id, time, agent and content, under a new hash.");
    section(
        Kind.REFILLED,
        "Content that replaces none",
        "If one was erased on purpose and its note is gone, give --keep-erased ID.");
    section(
        Kind.EMPTIED, "Kept without content", "A copy that has lost content would bring it back.");
    section(
        Kind.DROPPED,
        "Dropped rows",
        "Their records are lost to the new trail, unless the same id is restored.");
    out.accept("");
    out.accept("What cannot be had back or known:");
    out.accept("  - unsigned records that no source has any more");
    out.accept(
        "  - whether a careful forger rewrote any of the "
            + Words.count(plan.carriedRecords() - plan.signedRecords(), "unsigned record")
            + " (--drop ID leaves one out)");
    if (plan.unmatchedErasures() > 0) {
      out.accept(
          "  - which records were meant by "
              + Words.count(plan.unmatchedErasures(), "trusted erasure note")
              + " that no source fits");
    }
    out.accept("");
    plan.checkpoint()
        .ifPresentOrElse(
            this::afterwards,
            () -> next(keepDisplaced.isEmpty() && plan.count(Kind.DISPLACED) > 0));
  }

  private void found() {
    TrailReport report = plan.sourceReport();
    out.accept("");
    out.accept(
        report.valid()
            ? "Found: no damage. The incident is recorded all the same."
            : "Found: " + Words.count(report.findingCount(), "finding"));
    report.findings().stream()
        .limit(SHOWN)
        .forEach(
            finding ->
                out.accept(
                    "  "
                        + finding.reason()
                        + finding.recordId().map(id -> " in " + Words.name(id)).orElse("")
                        + ": "
                        + Printable.escape(finding.detail())));
    more(report.findingCount() - SHOWN);
  }

  private void section(Kind kind, String title, String meaning) {
    if (plan.count(kind) == 0) {
      return;
    }
    // What needs a decision is shown whole.
    List<RecoveryChange> changes =
        plan.changes(kind).stream()
            .limit(kind == Kind.REFILLED || kind == Kind.DISPLACED ? Long.MAX_VALUE : SHOWN)
            .toList();
    out.accept("");
    out.accept(title + ": " + Words.number(plan.count(kind)) + ". " + meaning);
    changes.forEach(
        change ->
            out.accept(
                "  "
                    + change.recordId().map(Words::name).orElse("(no id)")
                    + " at position "
                    + change.position()
                    + ": "
                    + change.reason()));
    more(plan.count(kind) - changes.size());
  }

  private void more(long count) {
    if (count > 0) {
      out.accept("  and " + Words.number(count) + " more (--json lists up to 1,000)");
    }
  }

  private void next(boolean undecided) {
    out.accept(
        "Next: stop every writer and signer, then repeat this with --yes"
            + (undecided ? " and --displaced keep or --displaced drop." : "."));
  }

  private void afterwards(Checkpoint checkpoint) {
    out.accept(
        "Signed "
            + Words.count(checkpoint.size(), "record")
            + " of "
            + Words.name(checkpoint.origin())
            + ", the incident among them.");
    out.accept(
        "Next: start the writers and signers on the new database, and make new copies from it.");
    out.accept("Keep the damaged one as evidence; erasures will not reach it.");
  }
}
