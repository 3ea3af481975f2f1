package org.decisiontrail.core;

import com.google.common.collect.ImmutableMap;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What parties other than the signer say of one checkpoint. Immutable. */
public final class Attestation {
  private final Map<String, Instant> witnesses;
  private final @Nullable Instant time;

  Attestation(Map<String, Instant> witnesses, @Nullable Instant time) {
    this.witnesses = ImmutableMap.copyOf(witnesses);
    this.time = time;
  }

  /** Returns the attestation of no one, to which a time stamp can be added. */
  public static Attestation none() {
    return new Attestation(Map.of(), null);
  }

  /** Returns the label of each witness that cosigned, with the time that it gave. */
  public Map<String, Instant> witnesses() {
    return witnesses;
  }

  /**
   * Returns the time by which the checkpoint's records existed: when its quorum was complete, or
   * its stamp's time if that is earlier. There is none with neither.
   */
  public Optional<Instant> time() {
    return Optional.ofNullable(time);
  }

  /**
   * Returns this attestation with the time of a stamp that a {@link TimeStampVerifier} accepted.
   */
  public Attestation stampedAt(Instant stamped) {
    return new Attestation(witnesses, time == null || stamped.isBefore(time) ? stamped : time);
  }

  @Override
  public String toString() {
    return "Attestation{witnesses=" + witnesses.size() + ", time=" + time + "}";
  }
}
