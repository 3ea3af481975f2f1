package org.decisiontrail.springai;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.springframework.ai.chat.client.ChatClientMessageAggregator;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.client.ChatClientResponse;
import org.springframework.ai.chat.client.advisor.api.CallAdvisor;
import org.springframework.ai.chat.client.advisor.api.CallAdvisorChain;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisor;
import org.springframework.ai.chat.client.advisor.api.StreamAdvisorChain;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.core.Ordered;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Stands next to the model for one call, and records each request and reply. */
final class Rounds implements CallAdvisor, StreamAdvisor {
  private final Call call;

  Rounds(Call call) {
    this.call = call;
  }

  /** Completes after a commit, and off the trail's thread, since what follows may block. */
  static Mono<ChatClientResponse> after(Supplier<CompletableFuture<Void>> commit) {
    return Mono.fromFuture(commit, true).publishOn(Schedulers.boundedElastic()).then(Mono.empty());
  }

  @Override
  public String getName() {
    return "decision-trail-round";
  }

  @Override
  public int getOrder() {
    return Ordered.LOWEST_PRECEDENCE - 1;
  }

  @Override
  public ChatClientResponse adviseCall(ChatClientRequest request, CallAdvisorChain chain) {
    var unusedUntilReply = call.asked(request.prompt().getInstructions());
    ChatClientResponse response = chain.nextCall(request);
    call.replied(response.chatResponse());
    return response;
  }

  @Override
  public Flux<ChatClientResponse> adviseStream(
      ChatClientRequest request, StreamAdvisorChain chain) {
    return Flux.defer(
        () -> {
          AtomicReference<ChatResponse> whole = new AtomicReference<>();
          List<ChatClientResponse> held = new ArrayList<>();
          // The model is asked at once, but nothing passes until the question is durable.
          Flux<ChatClientResponse> chunks =
              Flux.mergeSequential(
                  after(() -> call.asked(request.prompt().getInstructions())),
                  chain.nextStream(request));
          return new ChatClientMessageAggregator()
              .aggregateChatClientResponse(chunks, all -> whole.set(all.chatResponse()))
              .filter(chunk -> !holdBack(chunk, held))
              .doOnNext(chunk -> call.streamed(chunk.chatResponse()))
              .concatWith(after(() -> call.repliedAsync(whole.get())))
              .concatWith(Flux.defer(() -> Flux.fromIterable(held)));
        });
  }

  /** Whoever sees a tool call may run it. So it waits for the commit, with all that follows it. */
  private static boolean holdBack(ChatClientResponse chunk, List<ChatClientResponse> held) {
    ChatResponse response = chunk.chatResponse();
    return (!held.isEmpty() || (response != null && response.hasToolCalls())) && held.add(chunk);
  }
}
