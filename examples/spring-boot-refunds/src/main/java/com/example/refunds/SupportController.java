package com.example.refunds;

import java.util.Map;
import org.decisiontrail.springai.TrailAdvisor;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Answers customers. The starter records each conversation under its ticket. */
@RestController
class SupportController {
  private final ChatClient chat;

  SupportController(ChatClient.Builder builder, ChatMemory memory, Refunds refunds) {
    chat =
        builder
            .defaultSystem("You help the customers of a shop. Refund what arrived broken.")
            .defaultAdvisors(MessageChatMemoryAdvisor.builder(memory).build())
            .defaultTools(refunds)
            .build();
  }

  @PostMapping("/tickets/{ticket}")
  String answer(
      @PathVariable String ticket, @RequestParam String customer, @RequestBody String question) {
    return chat.prompt(question)
        .advisors(
            call ->
                call.param(ChatMemory.CONVERSATION_ID, "ticket-" + ticket)
                    .param(TrailAdvisor.LABELS, Map.of("customer", customer)))
        .call()
        .content();
  }
}
