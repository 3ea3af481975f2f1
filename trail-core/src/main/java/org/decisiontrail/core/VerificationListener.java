package org.decisiontrail.core;

import org.decisiontrail.TrailReport;

/** Is told the outcome of each scheduled verification, on the schedule's thread. */
@FunctionalInterface
public interface VerificationListener {
  /** Takes a report. Alert someone unless it is {@linkplain TrailReport#valid() valid}. */
  void verified(TrailReport report);

  /** Takes the reason why a round gave no report. The schedule goes on. The default logs it. */
  default void failed(RuntimeException failure) {
    System.getLogger("org.decisiontrail.verify")
        .log(System.Logger.Level.WARNING, "a scheduled verification failed", failure);
  }
}
