package org.decisiontrail.cli.terminal;

import org.decisiontrail.ConflictException;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;

/** How a run ended. Scripts depend on the codes. */
public enum ExitStatus {
  FINE(0),
  CHECK_FAILED(1),
  BAD_INPUT(2),
  COULD_NOT_RUN(3);

  private final int code;

  ExitStatus(int code) {
    this.code = code;
  }

  public static ExitStatus ofCheck(boolean passed) {
    return passed ? FINE : CHECK_FAILED;
  }

  public static ExitStatus of(Throwable failure) {
    if (failure instanceof DamageException || failure instanceof UntrustedException) {
      return CHECK_FAILED;
    }
    if (failure instanceof InvalidInputException || failure instanceof ConflictException) {
      return BAD_INPUT;
    }
    return COULD_NOT_RUN;
  }

  public int code() {
    return code;
  }

  @SuppressWarnings("SystemExitOutsideMain") // A signal ends the command from another thread.
  public void exit() {
    System.exit(code);
  }
}
