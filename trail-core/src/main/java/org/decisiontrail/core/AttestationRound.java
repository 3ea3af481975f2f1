package org.decisiontrail.core;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How one round of asking witnesses and a time-stamp authority went. Immutable. */
public final class AttestationRound {
  private final Checkpoint checkpoint;
  private final @Nullable Attestation attestation;
  private final boolean isNew;
  private final Map<String, String> failures;
  private final Map<String, String> disputes;

  AttestationRound(
      Checkpoint checkpoint,
      @Nullable Attestation attestation,
      boolean isNew,
      Map<String, String> failures,
      Map<String, String> disputes) {
    this.checkpoint = checkpoint;
    this.attestation = attestation;
    this.isNew = isNew;
    this.failures = ImmutableMap.copyOf(failures);
    this.disputes = ImmutableMap.copyOf(disputes);
  }

  /**
   * Returns the anchor's checkpoint, which the round was about. If it is attested, it has its
   * cosignatures, and so does a proof that is made from it.
   */
  public Checkpoint checkpoint() {
    return checkpoint;
  }

  /**
   * Returns what is attested of it. If there is nothing, it is not in the history, and the next
   * round asks again.
   */
  public Optional<Attestation> attestation() {
    return Optional.ofNullable(attestation);
  }

  /** Returns whether this round added to the history. */
  public boolean isNew() {
    return isNew;
  }

  /** Returns why each party that gave nothing did not, by its label. */
  public Map<String, String> failures() {
    return failures;
  }

  /**
   * Returns the witnesses that hold another history, and what each says. Alert someone: it may be a
   * fork or a rollback.
   */
  public Map<String, String> disputes() {
    return disputes;
  }

  @Override
  public String toString() {
    return "AttestationRound{attestation="
        + attestation
        + ", failures="
        + failures.size()
        + ", disputes="
        + disputes.size()
        + "}";
  }
}
