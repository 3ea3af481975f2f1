package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.TrailException;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.SavedText;
import org.decisiontrail.internal.threads.Threads;
import org.decisiontrail.spi.TrailSource;
import org.jspecify.annotations.Nullable;

/**
 * Who attests a trail's checkpoints, and the history that they go into: for {@link
 * TrailLog#attest}. Keep one for each trail, since it remembers what each witness holds.
 * Thread-safe.
 */
public final class Attester {
  /** The name of the time-stamp authority among a round's failures. */
  private static final String AUTHORITY = "the time-stamp authority";

  private final History history;
  private final @Nullable Policy policy;
  private final List<WitnessCall> witnesses;
  private final @Nullable TimeStampAuthority authority;
  private final Duration timeLimit;

  private Attester(Builder builder) {
    history = builder.history;
    policy = builder.policy;
    witnesses = List.copyOf(builder.witnesses);
    authority = builder.authority;
    timeLimit = builder.timeLimit;
  }

  /**
   * Starts one that keeps what is attested in a history. It needs a policy, an authority or both.
   */
  public static Builder builder(History history) {
    return new Builder(history);
  }

  AttestationRound attest(TrailSource source, Anchor anchor, TrustedKeys keys) {
    Supplier<Checkpoint> newest =
        () ->
            Checkpoint.parse(
                anchor
                    .load()
                    .orElseThrow(() -> new InvalidInputException("the anchor holds no checkpoint")),
                keys);
    Checkpoint checkpoint = newest.get();
    TreeHead kept =
        history.checkpoint(checkpoint.size()).isEmpty()
            ? null
            : HistoryReader.head(history, checkpoint.size());
    if (kept != null && !kept.note().text().equals(checkpoint.head().note().text())) {
      throw new DamageException(
          Printable.escape(history.nameOf(checkpoint.size()))
              + " is of another history than the anchor's checkpoint; keep both, as the evidence");
    }
    Round round = new Round();
    Map<String, Future<String>> asked = new LinkedHashMap<>();
    for (WitnessCall witness : kept == null ? witnesses : List.<WitnessCall>of()) {
      asked.put(
          witness.label(),
          start(() -> witness.cosign(source, checkpoint.head(), () -> newest.get().size())));
    }
    Optional<Future<byte[]>> stamping =
        Optional.ofNullable(authority)
            .filter(unused -> history.stamp(checkpoint.size()).isEmpty())
            .map(asking -> start(() -> stampOf(checkpoint, asking)));

    StringBuilder lines = new StringBuilder();
    asked.forEach((label, answer) -> round.await(label, answer).ifPresent(lines::append));
    Optional<byte[]> stamp = stamping.flatMap(answer -> round.await(AUTHORITY, answer));
    TreeHead cosigned = kept != null ? kept : checkpoint.head().with(lines.toString());
    boolean attested =
        policy == null
            ? history.stamp(checkpoint.size()).isPresent() || stamp.isPresent()
            : policy.isMetBy(policy.attestationOf(cosigned));
    if (attested) {
      // The stamp comes first, so that a reader never finds a checkpoint whose stamp is still to
      // come.
      stamp.ifPresent(bytes -> history.addStamp(checkpoint.size(), bytes));
      history.addCheckpoint(checkpoint.size(), cosigned.note().whole());
    }
    return new AttestationRound(
        attested ? Checkpoint.trusting(cosigned, keys) : checkpoint,
        attested ? new HistoryReader(history, policy, authority).attestationOf(cosigned) : null,
        attested && (kept == null || stamp.isPresent()),
        round.failures,
        round.disputes);
  }

  private static byte[] stampOf(Checkpoint checkpoint, TimeStampAuthority authority) {
    byte[] stamp = authority.stamp(checkpoint.signedBytes());
    SavedText.requireLength(stamp.length, "its stamp", TimeStampVerifier.MAX_STAMP_BYTES);
    authority.verify(stamp, checkpoint.signedBytes());
    return stamp;
  }

  private static <T> Future<T> start(Callable<T> call) {
    FutureTask<T> task = new FutureTask<>(call);
    Threads.start(task);
    return task;
  }

  /** Collects answers, within one time limit for all. */
  private final class Round {
    final long deadline = System.nanoTime() + timeLimit.toNanos();
    final Map<String, String> failures = new LinkedHashMap<>();
    final Map<String, String> disputes = new LinkedHashMap<>();

    <T> Optional<T> await(String label, Future<T> answer) {
      try {
        return Optional.of(answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
      } catch (ExecutionException e) {
        Throwable cause = requireNonNull(e.getCause());
        boolean disputed = cause instanceof WitnessCall.Dispute;
        (disputed ? disputes : failures)
            .put(
                label,
                disputed || cause instanceof TrailException
                    ? String.valueOf(cause.getMessage())
                    : cause.getClass().getName());
      } catch (TimeoutException e) {
        failures.put(label, "it gave no answer in " + timeLimit.toMillis() + " ms");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        failures.put(label, "the wait for it was interrupted");
      }
      answer.cancel(true);
      return Optional.empty();
    }
  }

  /** Builds an attester. */
  public static final class Builder {
    private final History history;
    private final List<WitnessCall> witnesses = new ArrayList<>();
    private @Nullable Policy policy;
    private @Nullable TimeStampAuthority authority;
    private Duration timeLimit = Duration.ofSeconds(10);

    private Builder(History history) {
      this.history = requireNonNull(history, "history");
    }

    /** Sets the policy that a checkpoint must meet, and the way to each of its witnesses. */
    public Builder policy(Policy policy, Function<Policy.Member, Witness> connect) {
      this.policy = policy;
      witnesses.clear();
      policy
          .witnesses()
          .forEach(member -> witnesses.add(new WitnessCall(member, connect.apply(member))));
      return this;
    }

    /** Sets who stamps each checkpoint. */
    public Builder authority(TimeStampAuthority authority) {
      this.authority = requireNonNull(authority, "authority");
      return this;
    }

    /**
     * Sets how long one round waits for all of them together. The default is 10 seconds.
     *
     * @throws InvalidInputException if it is under a millisecond, or over a day
     */
    public Builder timeLimit(Duration timeLimit) {
      if (timeLimit.compareTo(Duration.ofMillis(1)) < 0
          || timeLimit.compareTo(Duration.ofDays(1)) > 0) {
        throw new InvalidInputException("\"timeLimit\" must be from a millisecond to a day");
      }
      this.timeLimit = timeLimit;
      return this;
    }

    /** Returns the attester, or throws {@link InvalidInputException} if there is nobody to ask. */
    public Attester build() {
      if (policy == null && authority == null) {
        throw new InvalidInputException("an attester needs a policy or a time-stamp authority");
      }
      return new Attester(this);
    }
  }
}
