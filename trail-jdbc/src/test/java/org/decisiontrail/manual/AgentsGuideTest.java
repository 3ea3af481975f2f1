package org.decisiontrail.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.decisiontrail.Query;
import org.decisiontrail.core.AgentRecorder;
import org.decisiontrail.core.InMemoryStore;
import org.decisiontrail.core.Invocation;
import org.decisiontrail.core.Step;
import org.decisiontrail.core.Trail;
import org.junit.jupiter.api.Test;

/** Runs the code of docs/agents.md that needs no framework. */
class AgentsGuideTest {
  @Test
  void theHookRedactsAndLabels() {
    Trail trail = Trail.on(InMemoryStore.create());
    AgentRecorder recorder =
        AgentRecorder.builder(trail)
            .agentId("support")
            .hook(
                (step, call) -> {
                  String text =
                      step.text().map(t -> t.replaceAll("\\d{16}", "[card]")).orElse(null);
                  return Optional.of(step.toBuilder().text(text).label("shop", "north").build());
                })
            .build();
    Invocation call = recorder.begin("ticket-7", Map.of("customer", "8841"));
    call.record(List.of(Step.message("user").text("My card is 4111111111111111.").build()));

    Query customer = Query.builder().label("customer", "8841").grep("card").build();
    Step step = Step.of(trail.list(customer).get(0)).orElseThrow();

    assertThat(step.text()).hasValue("My card is [card].");
    assertThat(step.labels()).isEqualTo(Map.of("customer", "8841", "shop", "north"));
  }
}
