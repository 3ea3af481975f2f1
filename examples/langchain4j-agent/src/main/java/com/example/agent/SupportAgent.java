package com.example.agent;

import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.SystemMessage;
import dev.langchain4j.service.UserMessage;
import org.decisiontrail.core.Trail;
import org.decisiontrail.langchain4j.TrailAiServices;

/** Answers customers, and records each step under their ticket. */
public interface SupportAgent {
  @SystemMessage("You help the customers of a shop. Use the tools, and never guess.")
  String answer(@MemoryId String ticket, @UserMessage String question);

  /** Returns an agent that may call the {@code @Tool} methods of {@code tools}. */
  static SupportAgent create(ChatModel model, Trail trail, Object tools) {
    return TrailAiServices.builder(SupportAgent.class, trail)
        .chatModel(model)
        .chatMemoryProvider(ticket -> MessageWindowChatMemory.withMaxMessages(20))
        .tools(tools)
        .build();
  }
}
