package org.decisiontrail.core;

/** Is told the outcome of each scheduled round of attestation, on the schedule's thread. */
@FunctionalInterface
public interface AttestationListener {
  /** Takes a round, whether or not it got a quorum. */
  void finished(AttestationRound round);

  /** Takes the reason why a round could not be held. The schedule goes on. The default logs it. */
  default void failed(RuntimeException failure) {
    System.getLogger("org.decisiontrail.log")
        .log(System.Logger.Level.WARNING, "a scheduled attestation failed", failure);
  }
}
