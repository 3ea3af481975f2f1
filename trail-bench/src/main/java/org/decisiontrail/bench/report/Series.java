package org.decisiontrail.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One contender's time for a piece of work in each round, and any single calls' times. */
public final class Series {
  /** How its figure is shown. */
  public enum Unit {
    TIME,
    RATE
  }

  private final Unit unit;
  private final List<Double> seconds = new ArrayList<>();
  private final List<Double> latencies = new ArrayList<>();

  public Series(Unit unit) {
    this.unit = unit;
  }

  /** Adds a round: the seconds of the work or, for a rate, of one record. */
  public void add(double roundSeconds) {
    seconds.add(roundSeconds);
  }

  /** Adds a round whose figure is a percentile of single calls' times. */
  public void addPercentile(double[] callSeconds, int percent) {
    add(Spread.percentile(Arrays.stream(callSeconds).boxed().toList(), percent));
  }

  public void addLatencies(double[] callSeconds) {
    Arrays.stream(callSeconds).forEach(latencies::add);
  }

  public void clear() {
    seconds.clear();
    latencies.clear();
  }

  List<Double> seconds() {
    return seconds;
  }

  String figure() {
    double median = Spread.of(seconds).median();
    String figure =
        unit == Unit.RATE ? String.format(Locale.ROOT, "%,.0f/s", 1 / median) : time(median);
    if (latencies.isEmpty()) {
      return figure;
    }
    return String.format(
        "%s (p50 %s, p99 %s)",
        figure, time(Spread.percentile(latencies, 50)), time(Spread.percentile(latencies, 99)));
  }

  static String time(double seconds) {
    if (seconds >= 1) {
      return number(seconds) + " s";
    }
    return seconds >= 1e-3 ? number(seconds * 1e3) + " ms" : number(seconds * 1e6) + " µs";
  }

  static String number(double value) {
    if (value < 0.1) {
      return String.format(Locale.ROOT, "%.4f", value);
    }
    return String.format(Locale.ROOT, value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : "%.2f", value);
  }
}
