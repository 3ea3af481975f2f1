package org.decisiontrail.spring;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is known of the trail's soundness. No method waits or reads the store. */
interface Watch extends AutoCloseable {
  /** For a trail that has no anchor, and so nothing to be held to. */
  Watch NONE = () -> new Reading(List.of(), Map.of("signed", false), null, null, null, null, null);

  Reading reading();

  @Override
  default void close() {}

  /**
   * A null is not known yet.
   *
   * @param alarms why health is down
   * @param details what else an operator wants to see
   */
  record Reading(
      List<String> alarms,
      Map<String, Object> details,
      @Nullable Long unsignedRecords,
      @Nullable Long findings,
      @Nullable Instant signedAt,
      @Nullable Instant attestedAt,
      @Nullable Instant verifiedAt) {}
}
