package org.decisiontrail.scripted;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.decisiontrail.core.AgentRecorder;
import org.junit.jupiter.api.Test;

/** What every adapter records of a stream that ends early. */
public abstract class StreamContract extends CallContract {
  /** Starts a stream in conversation {@code t}, and cancels it once it has given {@code sent}. */
  protected abstract void cancelAfter(AgentRecorder recorder, String question, String sent);

  @Test
  void aCancelledStreamLeavesWhatTheUserWasTold() {
    cancelAfter(AgentRecorder.on(trail), "hang", ScriptedModel.PROMISE);

    assertThat(onceThereAre(3))
        .containsExactly(
            SYSTEM,
            "analysis message | user | hang",
            "decision reply | I promise you a full refund | cancelled");
  }

  @Test
  void aStreamThatBreaksLeavesWhatTheUserWasToldAndTheError() {
    assertThatThrownBy(() -> agent(AgentRecorder.on(trail)).ask("t", "break"));

    List<String> steps = Transcript.of(trail, "t");
    assertThat(steps)
        .hasSize(4)
        .startsWith(
            SYSTEM,
            "analysis message | user | break",
            "decision reply | I promise you a full refund | error");
    assertThat(steps.get(3)).matches("analysis error \\| [\\w.]+Exception");
  }
}
