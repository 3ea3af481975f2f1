package org.decisiontrail.core;

import java.util.Optional;

/**
 * Redacts, labels or skips the steps of an agent before they are stored. It runs on the framework's
 * threads, an event loop among them, so it must be thread-safe and must not block.
 */
@FunctionalInterface
public interface StepHook {
  /**
   * Returns the step to record in this one's place, or nothing to skip it. If it throws, the step
   * is not stored, and that counts as a failure to record.
   */
  Optional<Step> apply(Step step, Invocation invocation);
}
