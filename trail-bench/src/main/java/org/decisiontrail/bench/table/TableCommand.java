package org.decisiontrail.bench.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.decisiontrail.bench.work.Dataset;

/** Makes the data, runs the sections, and prints and saves the table. */
public final class TableCommand {
  /** Room for the copies that are appended to, for each record of the main trail. */
  private static final long SCRATCH_BYTES = 4000;

  private TableCommand() {}

  /** Returns false if something is broken. A missed target is a result, and not a failure. */
  public static boolean run(Options options, Supplier<Optional<String>> postgres)
      throws IOException, SQLException {
    Run run = new Run(options, postgres);
    List<Dataset> datasets =
        options.sections.stream().flatMap(s -> s.datasets(run.sizes).stream()).distinct().toList();
    if (!hasRoom(run, datasets)) {
      return false;
    }
    for (Dataset dataset : datasets) {
      dataset.in(run.data);
    }
    run.table.note(Machine.describe(run.data));
    run.table.note(
        "Figures are medians over rounds ("
            + run.sizes.rounds()
            + ", after one to warm up). In each round the product and its baselines run in"
            + " turn; the ratio is the median of the rounds' ratios. Every result is checked.");
    run.table.note(
        "Default settings, with files in the page cache. \"Runs\" are 64 live tasks of 30 records, each"
            + " followed by a task with a higher number, and time-ordered ids. Other trails have 1,000 tasks and UUID v4 ids."
            + " The targets are for 256 B of content; the rows for 4 KiB have fewer records.");
    Path table = Files.createDirectories(Options.TARGET).resolve("table.md");
    Path chart = Options.TARGET.resolve("table.svg");
    for (Section section : options.sections) {
      measure(section, run);
      // Saved after each, so that a run that is stopped keeps what it has measured.
      Files.writeString(table, run.table.markdown());
      Files.writeString(chart, run.table.svg());
    }
    System.out.writeBytes(run.table.markdown().getBytes(UTF_8));
    System.out.flush();
    System.err.println("bench: wrote " + table + " and " + chart);
    return !run.failed();
  }

  /** One broken section does not cost the results of the others. */
  private static void measure(Section section, Run run) {
    System.err.println("bench: " + section);
    try {
      System.err.printf(
          Locale.ROOT, "bench: %s took %.0f s%n", section, Rounds.seconds(() -> section.run(run)));
    } catch (Exception e) {
      System.err.println(Throwables.getStackTraceAsString(e));
      run.fail("section " + section + ": " + e);
    }
  }

  private static boolean hasRoom(Run run, List<Dataset> datasets) throws IOException {
    long free = Files.getFileStore(Files.createDirectories(run.data)).getUsableSpace();
    long needed =
        SCRATCH_BYTES * run.sizes.records()
            + datasets.stream().mapToLong(dataset -> dataset.missingBytes(run.data)).sum();
    if (needed > free) {
      System.err.printf(
          Locale.ROOT,
          "bench: %s has %,d MiB free, and this run needs %,d MiB (use --data or --only)%n",
          run.data,
          free >> 20,
          needed >> 20);
    }
    return needed <= free;
  }
}
