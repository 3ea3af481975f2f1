package org.decisiontrail.springai;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.decisiontrail.core.Step;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.SystemMessage;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.metadata.Usage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;

/** Spring AI's messages as steps. */
final class Steps {
  private Steps() {}

  static Optional<Step> systemPrompt(List<Message> messages) {
    String prompt =
        messages.stream()
            .filter(SystemMessage.class::isInstance)
            .map(Message::getText)
            .collect(Collectors.joining("\n"));
    return prompt.isBlank()
        ? Optional.empty()
        : Optional.of(Step.message("system").text(prompt).build());
  }

  static Step question(UserMessage message) {
    StringBuilder text = new StringBuilder(Objects.requireNonNullElse(message.getText(), ""));
    message.getMedia().forEach(media -> text.append("\n[" + media.getMimeType() + "]"));
    return Step.message("user").text(text.toString()).build();
  }

  /** Returns a reply for each generation, each followed by the tools that it asks for. */
  static List<Step> reply(@Nullable ChatResponse response) {
    if (response == null || response.getResults().isEmpty()) {
      return List.of(Step.reply().build());
    }
    List<Step> steps = new ArrayList<>();
    for (Generation generation : response.getResults()) {
      AssistantMessage message = generation.getOutput();
      String finish = orNull(generation.getMetadata().getFinishReason());
      Step.Builder reply =
          Step.reply()
              .text(orNull(message.getText()))
              .reasoning(orNull(message.getMetadata().get("reasoningContent")))
              .model(orNull(response.getMetadata().getModel()))
              .calls(message.getToolCalls().stream().map(ToolCall::name).toList())
              .finish(finish == null ? null : finish.toLowerCase(Locale.ROOT));
      Usage usage = response.getMetadata().getUsage();
      // The counts are the whole response's, and zero where the model gave none.
      if (steps.isEmpty() && usage.getPromptTokens() > 0 && usage.getCompletionTokens() >= 0) {
        reply.inputTokens(usage.getPromptTokens()).outputTokens(usage.getCompletionTokens());
      }
      steps.add(reply.build());
      for (ToolCall call : message.getToolCalls()) {
        steps.add(Step.toolCall(call.name()).callId(call.id()).arguments(call.arguments()).build());
      }
    }
    return steps;
  }

  static String text(@Nullable ChatResponse response) {
    Generation generation = response == null ? null : response.getResult();
    return generation == null
        ? ""
        : Objects.requireNonNullElse(generation.getOutput().getText(), "");
  }

  private static @Nullable String orNull(@Nullable Object value) {
    return value instanceof String text && !text.isEmpty() ? text : null;
  }
}
