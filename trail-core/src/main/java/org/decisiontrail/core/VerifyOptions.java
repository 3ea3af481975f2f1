package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.verify.Checks;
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
    private final List<TreeHead> checkpoints = new ArrayList<>();
    private final Set<VerifierKey> keysOfCheckpoints = new HashSet<>();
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
      if (!checkpoints.isEmpty() && !checkpoints.get(0).origin().equals(checkpoint.origin())) {
        throw new InvalidInputException(
            "the checkpoints are of two trails: "
                + Printable.quote(checkpoints.get(0).origin())
                + " and "
                + Printable.quote(checkpoint.origin()));
      }
      checkpoints.add(checkpoint.head());
      keysOfCheckpoints.addAll(checkpoint.trusted());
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

    /** Returns the options. */
    public VerifyOptions build() {
      Set<VerifierKey> trusted = keys == null ? Set.copyOf(keysOfCheckpoints) : keys.keys();
      return new VerifyOptions(new Checks(List.copyOf(checkpoints), trusted, deep, progress));
    }
  }
}
