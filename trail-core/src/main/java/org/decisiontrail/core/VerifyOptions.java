package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Reason;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.verify.Attested;
import org.decisiontrail.internal.verify.Checks;
import org.decisiontrail.internal.verify.TimeRules;
import org.jspecify.annotations.Nullable;

/** What a verification checks beyond the default, and whom it tells of its progress. Immutable. */
public final class VerifyOptions {
  private final Checks checks;

  private VerifyOptions(Checks checks) {
    this.checks = checks;
  }

  /** Starts with the options that {@link TrailReader#verify()} uses. */
  public static Builder builder() {
    return new Builder();
  }

  Checks checks() {
    return checks;
  }

  /** Builds the options. */
  public static final class Builder {
    private final List<Checkpoint> checkpoints = new ArrayList<>();
    private @Nullable Policy policy;
    private @Nullable TimeStampVerifier stamps;
    private @Nullable History history;
    private @Nullable Checkpoint newestInHistory;
    private @Nullable Duration maxDelay;
    private long datedFrom;
    private @Nullable TrustedKeys keys;
    private boolean deep;
    private LongConsumer progress = count -> {};

    private Builder() {}

    /**
     * Adds a checkpoint that the records must give. Several narrow down where a change was made.
     *
     * @throws InvalidInputException if it is of another trail than one added before
     */
    public Builder checkpoint(Checkpoint checkpoint) {
      checkpoints.stream().findFirst().ifPresent(first -> first.requireSameOrigin(checkpoint));
      checkpoints.add(checkpoint);
      return this;
    }

    /**
     * Sets the policy whose quorum the largest checkpoint must have, and by which a history is
     * dated.
     */
    public Builder policy(Policy policy) {
      this.policy = requireNonNull(policy, "policy");
      return this;
    }

    /**
     * Adds every checkpoint that a history now holds. A trusted key must have signed its newest;
     * the older ones count by their roots and attestations. It takes about 100 bytes of heap for
     * each.
     */
    public Builder history(History history, TrustedKeys keys) {
      this.history = history;
      newestInHistory = history.newest(keys);
      return checkpoint(newestInHistory);
    }

    /** Sets who checks the history's time stamps. Without one they are not read. */
    public Builder timeStamps(TimeStampVerifier stamps) {
      this.stamps = requireNonNull(stamps, "stamps");
      return this;
    }

    /**
     * Sets how far, either way, a record's own time may be from the earliest attested time of a
     * checkpoint that covers it. One that is further is {@link Reason#MISDATED}.
     */
    public Builder maxDelay(Duration maxDelay) {
      if (maxDelay.isNegative()) {
        throw new InvalidInputException("\"maxDelay\" is negative");
      }
      this.maxDelay = maxDelay;
      return this;
    }

    /**
     * Sets the first position whose time is judged, to pass over records from before any witness.
     */
    public Builder datedFrom(long position) {
      if (position < 0) {
        throw new InvalidInputException("\"datedFrom\" is negative");
      }
      datedFrom = position;
      return this;
    }

    /**
     * Sets the keys whose erasures count. By default they are those that the checkpoints were
     * checked with; with neither, an erasure counts whoever signed it.
     */
    public Builder erasureKeys(TrustedKeys keys) {
      this.keys = requireNonNull(keys, "keys");
      return this;
    }

    /**
     * Sets whether to look also for duplicate ids, and for indexes that disagree with the rows.
     * Reads by id or task trust those indexes. It takes several times as long.
     */
    public Builder deep(boolean deep) {
      this.deep = deep;
      return this;
    }

    /** Sets who is told, every few thousand records, how many have been checked. */
    public Builder progress(LongConsumer progress) {
      this.progress = requireNonNull(progress, "progress");
      return this;
    }

    /**
     * Checks any attestations, and returns the options.
     *
     * @throws InvalidInputException if a setting lacks another that it needs, or the history is
     *     malformed
     * @throws UntrustedException if the largest checkpoint has no quorum, or an attestation is
     *     false
     */
    public VerifyOptions build() {
      require(policy == null || !checkpoints.isEmpty(), "a policy needs a checkpoint or a history");
      require(stamps == null || history != null, "time stamps need a history");
      require(
          maxDelay == null || (history != null && (policy != null || stamps != null)),
          "a maximum delay needs a history, and a policy or time stamps to date it by");
      require(datedFrom == 0 || maxDelay != null, "a position to date from needs a maximum delay");
      List<Attested> attested = new ArrayList<>();
      if (history != null) {
        attested.addAll(
            new HistoryReader(history, policy, stamps).upTo(requireNonNull(newestInHistory)));
        if (policy == null
            && stamps != null
            && attested.stream().allMatch(each -> each.time() == null)) {
          throw new UntrustedException("no checkpoint of the history has a time stamp");
        }
      }
      if (policy != null) {
        attested.add(largestWithQuorum(policy));
      }
      List<TreeHead> heads = checkpoints.stream().map(Checkpoint::head).toList();
      return new VerifyOptions(
          new Checks(
              heads, trusted(), deep, progress, new TimeRules(attested, maxDelay, datedFrom)));
    }

    private Set<VerifierKey> trusted() {
      if (keys == null) {
        return checkpoints.stream()
            .flatMap(each -> each.trusted().stream())
            .collect(Collectors.toUnmodifiableSet());
      }
      Set<VerifierKey> named =
          checkpoints.isEmpty() ? Set.of() : keys.keysOf(checkpoints.get(0).origin());
      return named.isEmpty() ? keys.keys() : named;
    }

    /** The anchor's and the history's can be of one size, and only the latter is cosigned. */
    private Attested largestWithQuorum(Policy policy) {
      Checkpoint largest =
          Collections.max(
              checkpoints,
              Comparator.comparingLong(Checkpoint::size)
                  .thenComparing(each -> policy.isMetBy(policy.attestationOf(each.head()))));
      return new Attested(
          largest.size(), largest.head().root(), policy.check(largest).time().orElse(null));
    }

    private static void require(boolean holds, String otherwise) {
      if (!holds) {
        throw new InvalidInputException(otherwise);
      }
    }
  }
}
