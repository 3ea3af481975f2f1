package org.decisiontrail.bench.report;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The results, as Markdown and as a chart. */
public final class Table {
  private final boolean judged;
  private final Consumer<String> onRow;
  private final List<String> rows = new ArrayList<>();
  private final List<Comparison> targets = new ArrayList<>();
  private final Set<String> notes = new LinkedHashSet<>();

  /** A table that is not judged shows its targets, and gives no verdict on them. */
  public Table(boolean judged) {
    this(judged, row -> {});
  }

  /** Also hands each row on as soon as it is added. */
  public Table(boolean judged, Consumer<String> onRow) {
    this.judged = judged;
    this.onRow = onRow;
  }

  public void add(String work, Series ours, String against, Series baseline, Target target) {
    Comparison comparison = new Comparison(work, ours, against, baseline, target);
    Spread ratio = comparison.ratio();
    addRow(
        work,
        ours.figure(),
        against + ": " + baseline.figure(),
        String.format(
            "%s%s (%s to %s)",
            Series.number(ratio.median()),
            target.unit(),
            Series.number(ratio.min()),
            Series.number(ratio.max())),
        target.text(),
        comparison.hasTarget() ? verdict(comparison.met()) : "");
    if (comparison.hasTarget()) {
      targets.add(comparison);
    }
  }

  /** Adds work that had to fit in a heap. It has no time if it ran out of memory. */
  public void addHeap(String work, int mebibytes, Optional<Double> seconds) {
    String figure = seconds.map(Series::time).orElse("out of memory");
    addRow(work, figure, "", "", "fits in " + mebibytes + " MiB", verdict(seconds.isPresent()));
  }

  /** Adds a line below the table, unless it is there already. */
  public void note(String note) {
    notes.add(note);
  }

  public String markdown() {
    return "| Work | Decision Trail | Baseline | Ratio (min to max) | Target | Verdict |\n"
        + "|---|---|---|---|---|---|\n"
        + String.join("", rows)
        + "\n"
        + notes.stream().map(note -> "- " + note + "\n").collect(Collectors.joining());
  }

  public String svg() {
    return Chart.of(targets, judged);
  }

  private void addRow(String... cells) {
    String row = "| " + String.join(" | ", cells) + " |\n";
    rows.add(row);
    onRow.accept(row);
  }

  private String verdict(boolean met) {
    if (!judged) {
      return "not judged";
    }
    return met ? "met" : "**missed**";
  }
}
