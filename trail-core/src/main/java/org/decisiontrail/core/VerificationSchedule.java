package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.decisiontrail.DamageException;
import org.decisiontrail.SourceKind;
import org.decisiontrail.TrailReport;
import org.decisiontrail.internal.threads.Repetition;
import org.decisiontrail.internal.verify.Checks;
import org.decisiontrail.internal.verify.Scope;
import org.decisiontrail.internal.verify.SlicedSnapshot;
import org.decisiontrail.internal.verify.Verifier;
import org.decisiontrail.spi.TrailSource;
import org.jspecify.annotations.Nullable;

/**
 * Full verifications that go on until this is closed. Close it before the trail. Its methods for a
 * health probe never wait, and any thread may call them.
 */
public final class VerificationSchedule implements AutoCloseable {
  private record Last(TrailReport report, Instant at) {}

  private final TrailSource source;
  private final Supplier<VerifyOptions> options;
  private final VerificationListener listener;
  private final Repetition rounds;
  private volatile @Nullable Last last;
  private volatile @Nullable RuntimeException failure;
  private volatile boolean closed;

  VerificationSchedule(
      TrailSource source,
      Duration interval,
      Supplier<VerifyOptions> options,
      VerificationListener listener) {
    this.source = source;
    this.options = requireNonNull(options, "options");
    this.listener = requireNonNull(listener, "listener");
    rounds = new Repetition(interval, this::verifyAndTell);
  }

  VerificationSchedule start() {
    rounds.start(null);
    return this;
  }

  /** Returns the newest report; nothing before the first. */
  public Optional<TrailReport> lastReport() {
    return Optional.ofNullable(last).map(Last::report);
  }

  /** Returns when the verification that gave the newest report began. */
  public Optional<Instant> lastReportAt() {
    return Optional.ofNullable(last).map(Last::at);
  }

  /** Returns why the latest round gave no report, if it gave none. */
  public Optional<RuntimeException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Ends a verification that is under way, and starts no more. The listener may call it. */
  @Override
  public void close() {
    closed = true;
    rounds.close();
  }

  private void verifyAndTell() {
    Instant began = Instant.now();
    TrailReport report;
    try {
      // The checkpoint before the rows, or one that is signed meanwhile would seem to be ahead.
      report = verify(options.get().checks());
    } catch (RuntimeException | Error e) {
      if (!closed) {
        RuntimeException reason = Repetition.reasonOf(e);
        failure = reason;
        listener.failed(reason);
      }
      return;
    }
    last = new Last(report, began);
    failure = null;
    listener.verified(report);
  }

  private TrailReport verify(Checks checks) {
    if (source.kind() == SourceKind.TRAIL) {
      try {
        SlicedSnapshot slices = new SlicedSnapshot(source, () -> closed);
        TrailReport report = new Verifier(slices, source.kind(), checks).verify(Scope.TRAIL);
        if (report.valid() || !slices.sawAnErasureBegin()) {
          return report;
        }
      } catch (DamageException e) {
        // One snapshot, below, makes a finding of it.
      }
    }
    return source.read(
        snapshot -> new Verifier(snapshot, source.kind(), checks).verify(Scope.TRAIL));
  }
}
