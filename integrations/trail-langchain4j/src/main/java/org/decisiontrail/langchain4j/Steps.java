package org.decisiontrail.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.decisiontrail.core.Step;
import org.jspecify.annotations.Nullable;

/** LangChain4j's messages as steps. */
final class Steps {
  private Steps() {}

  static Optional<Step> systemPrompt(List<ChatMessage> messages) {
    List<String> texts =
        messages.stream()
            .filter(SystemMessage.class::isInstance)
            .map(message -> ((SystemMessage) message).text())
            .toList();
    return texts.isEmpty()
        ? Optional.empty()
        : Optional.of(Step.message("system").text(String.join("\n", texts)).build());
  }

  static Step question(UserMessage message) {
    return Step.message("user").text(text(message.contents())).build();
  }

  /** Returns a reply, followed by a step for each tool that it asks for. */
  static List<Step> reply(ChatResponse response) {
    AiMessage message = response.aiMessage();
    List<ToolExecutionRequest> calls = message.toolExecutionRequests();
    Step.Builder reply =
        Step.reply()
            .text(message.text())
            .reasoning(message.thinking())
            .model(response.modelName())
            .calls(calls.stream().map(Steps::tool).toList())
            .finish(finish(response.finishReason()));
    TokenUsage usage = response.tokenUsage();
    if (usage != null) {
      count(usage.inputTokenCount()).ifPresent(reply::inputTokens);
      count(usage.outputTokenCount()).ifPresent(reply::outputTokens);
    }
    List<Step> steps = new ArrayList<>(List.of(reply.build()));
    for (ToolExecutionRequest call : calls) {
      steps.add(Step.toolCall(tool(call)).callId(call.id()).arguments(call.arguments()).build());
    }
    return steps;
  }

  static Step result(ToolExecutionRequest call, @Nullable List<Content> contents, boolean failed) {
    return Step.toolResult(tool(call))
        .callId(call.id())
        .text(contents == null ? null : text(contents))
        .failed(failed)
        .build();
  }

  private static String tool(ToolExecutionRequest call) {
    return Objects.requireNonNullElse(call.name(), "");
  }

  private static String text(List<Content> contents) {
    return contents.stream()
        .map(part -> part instanceof TextContent text ? text.text() : "[" + name(part.type()) + "]")
        .collect(Collectors.joining("\n"));
  }

  private static @Nullable String finish(@Nullable FinishReason reason) {
    // OpenAI's word, which the other adapter gives too.
    return reason == null
        ? null
        : reason == FinishReason.TOOL_EXECUTION ? "tool_calls" : name(reason);
  }

  private static Optional<Integer> count(@Nullable Integer tokens) {
    return Optional.ofNullable(tokens).filter(count -> count >= 0);
  }

  private static String name(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
