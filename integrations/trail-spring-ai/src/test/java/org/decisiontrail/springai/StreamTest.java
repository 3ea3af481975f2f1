package org.decisiontrail.springai;

import java.util.stream.Collectors;
import org.decisiontrail.core.AgentRecorder;
import org.decisiontrail.scripted.StreamContract;

class StreamTest extends StreamContract {
  @Override
  protected Agent agent(AgentRecorder recorder) {
    var asking = Clients.asking(Clients.of(recorder, server, this::lookup));
    return (id, question) ->
        asking.apply(id, question).stream().content().collect(Collectors.joining()).block();
  }

  @Override
  protected void cancelAfter(AgentRecorder recorder, String question, String sent) {
    Clients.asking(Clients.of(recorder, server, this::lookup)).apply("t", question).stream()
        .content()
        .scan("", String::concat)
        .takeUntil(sent::equals)
        .blockLast();
  }

  @Override
  protected String refusal() {
    return "com.openai.errors.UnauthorizedException";
  }
}
