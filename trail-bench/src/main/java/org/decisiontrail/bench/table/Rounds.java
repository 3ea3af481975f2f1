package org.decisiontrail.bench.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.decisiontrail.bench.report.Series;

/** Runs contenders in turn, so that the machine's noise falls on all of them. */
final class Rounds {
  /** One contender's turn, which adds its time to a series. */
  interface Turn {
    void take(Series series) throws Exception;
  }

  interface Work {
    void run() throws Exception;
  }

  private final int rounds;
  private final List<Series> all = new ArrayList<>();
  private final List<Work> turns = new ArrayList<>();

  Rounds(int rounds) {
    this.rounds = rounds;
  }

  static double seconds(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** Adds a contender whose whole turn is timed. */
  Series timed(Work work) {
    return add(Series.Unit.TIME, series -> series.add(seconds(work)));
  }

  Series add(Series.Unit unit, Turn turn) {
    Series series = extra(unit);
    turns.add(() -> turn.take(series));
    return series;
  }

  /** Returns a series for a second figure of some turn. */
  Series extra(Series.Unit unit) {
    Series series = new Series(unit);
    all.add(series);
    return series;
  }

  /** Runs one round to warm up, then those that count, each in the reverse order of the last. */
  void run() throws Exception {
    round();
    all.forEach(Series::clear);
    runCold();
  }

  /** Runs only those that count: a long process leaves nothing warm for the next. */
  void runCold() throws Exception {
    for (int i = 0; i < rounds; i++) {
      round();
    }
  }

  private void round() throws Exception {
    for (Work turn : turns) {
      turn.run();
    }
    Collections.reverse(turns);
  }
}
