package org.decisiontrail.springai;

import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import org.decisiontrail.core.AgentRecorder;
import org.decisiontrail.scripted.ScriptedModel;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.client.advisor.api.Advisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.OpenAiChatOptions;
import org.springframework.ai.tool.annotation.Tool;

/** Clients on Spring AI's own OpenAI model. */
final class Clients {
  private Clients() {}

  static OpenAiChatModel model(ScriptedModel server) {
    OpenAiChatOptions options =
        OpenAiChatOptions.builder()
            .baseUrl(server.baseUrl())
            .apiKey(ScriptedModel.API_KEY)
            .model(ScriptedModel.MODEL)
            .maxRetries(0)
            .streamUsage(true)
            .build();
    return OpenAiChatModel.builder().options(options).build();
  }

  static ChatClient.Builder of(
      AgentRecorder recorder, ScriptedModel server, IntUnaryOperator orders) {
    return ChatClient.builder(model(server))
        .defaultAdvisors(TrailAdvisor.of(recorder))
        .defaultSystem("Be brief.")
        .defaultTools(new Tools(orders));
  }

  /** Returns what starts a request, with a memory if it has a conversation. */
  static BiFunction<String, String, ChatClient.ChatClientRequestSpec> asking(
      ChatClient.Builder builder) {
    ChatClient client = builder.build();
    Advisor memory =
        MessageChatMemoryAdvisor.builder(MessageWindowChatMemory.builder().build()).build();
    return (id, question) ->
        id == null
            ? client.prompt(question)
            : client
                .prompt(question)
                .advisors(call -> call.advisors(memory).param(ChatMemory.CONVERSATION_ID, id));
  }

  record Tools(IntUnaryOperator orders) {
    @Tool
    int lookup(int order) {
      return orders.applyAsInt(order);
    }

    @Tool
    int explode() {
      return orders.applyAsInt(-1);
    }
  }
}
