package org.decisiontrail.spring;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.decisiontrail.core.AgentRecorder;
import org.jspecify.annotations.Nullable;

/** The meters. None has a tag, and a gauge is NaN while its value is not known. */
record TrailMeters(Appends appends, Watch watch, List<AgentRecorder> recorders)
    implements MeterBinder {
  private static final String PREFIX = "decision.trail.";

  @Override
  public void bindTo(MeterRegistry registry) {
    FunctionTimer.builder(
            PREFIX + "commits",
            appends,
            a -> a.commits.sum(),
            a -> a.commitNanos.doubleValue(),
            TimeUnit.NANOSECONDS)
        .description("Durable commits, with the wait for the lock")
        .register(registry);
    count(registry, "records", "Records appended", meters -> meters.appends.records.doubleValue());
    count(
        registry,
        "failures",
        "Writes that failed",
        meters -> meters.appends.failures.doubleValue());
    count(
        registry,
        "steps.unrecorded",
        "Steps of agents that could not be recorded",
        meters ->
            (double) meters.recorders.stream().mapToLong(AgentRecorder::unrecordedSteps).sum());
    gauge(registry, "queue.calls", "Appends that wait in memory", appends.queuedCalls::get);
    gauge(registry, "queue.bytes", "What those count against max-queued", appends.queuedBytes::get);
    gauge(
        registry,
        "unsigned",
        "Records newer than the checkpoint",
        () -> watch.reading().unsignedRecords());
    gauge(
        registry,
        "findings",
        "Findings and disputes in the latest checks",
        () -> watch.reading().findings());
    age(registry, "checkpoint", Watch.Reading::signedAt);
    age(registry, "attestation", Watch.Reading::attestedAt);
    age(registry, "verification", Watch.Reading::verifiedAt);
  }

  private void count(
      MeterRegistry registry, String name, String meaning, ToDoubleFunction<TrailMeters> count) {
    FunctionCounter.builder(PREFIX + name, this, count).description(meaning).register(registry);
  }

  private void gauge(
      MeterRegistry registry, String name, String meaning, Supplier<@Nullable Long> value) {
    Gauge.builder(
            PREFIX + name,
            () -> Optional.ofNullable(value.get()).map(Long::doubleValue).orElse(Double.NaN))
        .description(meaning)
        .register(registry);
  }

  private void age(
      MeterRegistry registry, String of, Function<Watch.Reading, @Nullable Instant> time) {
    Supplier<Number> millis =
        () -> {
          Instant then = time.apply(watch.reading());
          return then == null
              ? Double.NaN
              : (double) Duration.between(then, Instant.now()).toMillis();
        };
    TimeGauge.builder(PREFIX + of + ".age", millis, TimeUnit.MILLISECONDS)
        .description("Time since the latest " + of)
        .register(registry);
  }
}
