package org.decisiontrail;

import org.immutables.value.Value;

/** How many records had their own time held against an attested one. */
@Value.Immutable
@ValueStyle
@SuppressWarnings("exports")
public abstract class Dating {
  Dating() {}

  /** Returns the counts, in the order of the methods here. */
  public static Dating of(long judged, long passedOver, long notCovered) {
    return ImmutableDating.of(judged, passedOver, notCovered);
  }

  /** Returns how many were judged. */
  @Value.Parameter
  public abstract long judged();

  /** Returns how many come before the position from which the verifier asked to judge. */
  @Value.Parameter
  public abstract long passedOver();

  /** Returns how many no attested checkpoint covers yet. */
  @Value.Parameter
  public abstract long notCovered();
}
