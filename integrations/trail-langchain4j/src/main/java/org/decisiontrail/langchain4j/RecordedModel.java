package org.decisiontrail.langchain4j;

import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A model whose reply is durable before the service sees it. */
final class RecordedModel implements ChatModel {
  private final ChatModel model;
  private final Calls calls;

  RecordedModel(ChatModel model, Calls calls) {
    this.model = model;
    this.calls = calls;
  }

  @Override
  public ChatResponse chat(ChatRequest request) {
    return recorded(request, null, () -> model.chat(request));
  }

  @Override
  public ChatResponse chat(ChatRequest request, ChatRequestOptions options) {
    return recorded(request, options, () -> model.chat(request, options));
  }

  @Override
  public CompletableFuture<ChatResponse> chatAsync(ChatRequest request) {
    return recordedAsync(request, null, () -> model.chatAsync(request));
  }

  @Override
  public CompletableFuture<ChatResponse> chatAsync(
      ChatRequest request, ChatRequestOptions options) {
    return recordedAsync(request, options, () -> model.chatAsync(request, options));
  }

  @Override
  public ChatRequestParameters defaultRequestParameters() {
    return model.defaultRequestParameters();
  }

  @Override
  public ModelProvider provider() {
    return model.provider();
  }

  @Override
  public Set<Capability> supportedCapabilities() {
    return model.supportedCapabilities();
  }

  private ChatResponse recorded(
      ChatRequest request, @Nullable ChatRequestOptions options, Supplier<ChatResponse> asking) {
    Call call = calls.current(options);
    call.askedAndWaiting(request);
    ChatResponse response = asking.get();
    call.replied(response);
    return response;
  }

  private CompletableFuture<ChatResponse> recordedAsync(
      ChatRequest request,
      @Nullable ChatRequestOptions options,
      Supplier<CompletableFuture<ChatResponse>> asking) {
    Call call = calls.current(options);
    var unusedUntilReply = call.asked(request);
    CompletableFuture<ChatResponse> answer = asking.get();
    CompletableFuture<ChatResponse> recorded =
        answer.thenCompose(
            response ->
                Relay.offTrailThread(call.repliedAsync(response)).thenApply(done -> response));
    var unused =
        recorded.whenComplete(
            (response, failure) -> {
              if (recorded.isCancelled()) {
                answer.cancel(true);
              }
            });
    return recorded;
  }
}
