package org.decisiontrail.langchain4j;

import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.Capability;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.CompleteToolCall;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.PartialThinkingContext;
import dev.langchain4j.model.chat.response.PartialToolCall;
import dev.langchain4j.model.chat.response.PartialToolCallContext;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** A streaming model whose events reach the service through a {@link Relay}. */
final class RecordedStreamingModel implements StreamingChatModel {
  private final StreamingChatModel model;
  private final Calls calls;

  RecordedStreamingModel(StreamingChatModel model, Calls calls) {
    this.model = model;
    this.calls = calls;
  }

  @Override
  public void chat(ChatRequest request, StreamingChatResponseHandler handler) {
    model.chat(request, new Handler(calls.current(null), request, handler));
  }

  @Override
  public void chat(
      ChatRequest request, ChatRequestOptions options, StreamingChatResponseHandler handler) {
    model.chat(request, options, new Handler(calls.current(options), request, handler));
  }

  @Override
  public Flow.Publisher<ChatModelStreamingEvent> chat(ChatRequest request) {
    Call call = calls.current(null);
    Flow.Publisher<ChatModelStreamingEvent> events = model.chat(request);
    return service -> events.subscribe(new Subscriber(call, request, service));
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

  private static final class Handler implements StreamingChatResponseHandler {
    private final StreamingChatResponseHandler service;
    private final Relay relay;

    Handler(Call call, ChatRequest request, StreamingChatResponseHandler service) {
      this.service = service;
      relay = new Relay(call, request, service::onError);
    }

    @Override
    public void onPartialResponse(String text) {
      relay.passText(text, () -> service.onPartialResponse(text));
    }

    @Override
    public void onPartialResponse(PartialResponse part, PartialResponseContext context) {
      relay.passText(part.text(), () -> service.onPartialResponse(part, context));
    }

    @Override
    public void onPartialThinking(PartialThinking part) {
      relay.pass(() -> service.onPartialThinking(part));
    }

    @Override
    public void onPartialThinking(PartialThinking part, PartialThinkingContext context) {
      relay.pass(() -> service.onPartialThinking(part, context));
    }

    @Override
    public void onPartialToolCall(PartialToolCall part) {
      relay.pass(() -> service.onPartialToolCall(part));
    }

    @Override
    public void onPartialToolCall(PartialToolCall part, PartialToolCallContext context) {
      relay.pass(() -> service.onPartialToolCall(part, context));
    }

    @Override
    public void onUnmappedRawEvent(Object event) {
      relay.pass(() -> service.onUnmappedRawEvent(event));
    }

    @Override
    public void onCompleteToolCall(CompleteToolCall toolCall) {
      relay.passWithReply(() -> service.onCompleteToolCall(toolCall));
    }

    @Override
    public void onCompleteResponse(ChatResponse response) {
      relay.passReply(response, () -> service.onCompleteResponse(response));
    }

    @Override
    public void onError(Throwable failure) {
      relay.passError(failure);
    }
  }

  /** The service asks for all events at once, so holding some back starves nothing. */
  private static final class Subscriber implements Flow.Subscriber<ChatModelStreamingEvent> {
    private final Flow.Subscriber<? super ChatModelStreamingEvent> service;
    private final Call call;
    private final ChatRequest request;
    private volatile @Nullable Relay relay;

    Subscriber(
        Call call, ChatRequest request, Flow.Subscriber<? super ChatModelStreamingEvent> service) {
      this.call = call;
      this.request = request;
      this.service = service;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      CompletableFuture<Void> subscribed = new CompletableFuture<>();
      relay =
          new Relay(
              call,
              request,
              failure -> {
                subscription.cancel();
                var unused = subscribed.thenRun(() -> service.onError(failure));
              });
      service.onSubscribe(subscription);
      subscribed.complete(null);
    }

    @Override
    public void onNext(ChatModelStreamingEvent event) {
      Runnable delivery = () -> service.onNext(event);
      if (event instanceof PartialResponse part) {
        relay().passText(part.text(), delivery);
      } else if (event instanceof CompleteToolCall) {
        relay().passWithReply(delivery);
      } else if (event instanceof CompleteResponse whole) {
        relay().passReply(whole.chatResponse(), delivery);
      } else {
        relay().pass(delivery);
      }
    }

    @Override
    public void onError(Throwable failure) {
      relay().passError(failure);
    }

    @Override
    public void onComplete() {
      relay().pass(service::onComplete);
    }

    private Relay relay() {
      return Objects.requireNonNull(relay, "onSubscribe comes first");
    }
  }
}
