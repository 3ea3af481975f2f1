package org.decisiontrail.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.decisiontrail.TrailException;
import org.decisiontrail.core.Invocation;
import org.decisiontrail.core.Step;
import org.jspecify.annotations.Nullable;

/** One call of a service: what it has recorded, and what it still owes. */
final class Call {
  private final Invocation invocation;
  private final List<Tool> tools = new ArrayList<>();

  /** What the caller asked. It is recorded from here only if no model is ever asked. */
  private List<ChatMessage> unasked;

  private @Nullable UserMessage question;

  /** What has been streamed of the reply that is awaited, if one is. */
  private @Nullable StringBuilder streamed;

  private boolean ended;
  private volatile boolean blocking;
  private volatile boolean cancelled;

  Call(Invocation invocation, List<ChatMessage> question) {
    this.invocation = invocation;
    unasked = question;
  }

  /** Queues what is new in a request. */
  synchronized CompletableFuture<Void> asked(ChatRequest request) {
    unasked = List.of();
    streamed = new StringBuilder();
    return invocation.recordAsync(news(request.messages()));
  }

  /** As {@link #asked}, for a caller that will wait on its own thread. */
  void askedAndWaiting(ChatRequest request) {
    blocking = true;
    var unused = asked(request);
  }

  synchronized void streamed(String text) {
    if (streamed != null) {
      streamed.append(text);
    }
  }

  void replied(ChatResponse response) {
    invocation.record(reply(response));
  }

  synchronized CompletableFuture<Void> repliedAsync(ChatResponse response) {
    return invocation.recordAsync(reply(response));
  }

  /**
   * A failure's text can hold a key, and the model may never be told it. So a failure waits for the
   * next request, which shows what was told; and later results wait behind it.
   */
  synchronized void toolRan(ToolExecutionRequest request, List<Content> result, boolean failed) {
    boolean behindFailure = tools.stream().anyMatch(tool -> tool.failed);
    for (Tool tool : tools) {
      if (!tool.ran && tool.request.equals(request)) {
        tool.ran = true;
        tool.failed = failed;
        tool.result = failed ? null : result;
        if (ended || !(failed || behindFailure)) {
          var unused = invocation.recordAsync(List.of(tool.take()));
        }
        return;
      }
    }
  }

  void completed() {
    var unused = end(null, null);
    if (blocking) {
      // Throws what the queued steps met.
      invocation.record(List.of());
    }
  }

  /** The future never fails, since the caller is already being given a failure. */
  CompletableFuture<Void> failed(Throwable failure) {
    CompletableFuture<Void> recorded = end("error", failure).exceptionally(logged -> null);
    if (failure instanceof TrailException) {
      // Or a store that does not answer would be waited for twice.
      return CompletableFuture.allOf();
    }
    if (blocking) {
      recorded.join();
    }
    return recorded;
  }

  void cancelled() {
    cancelled = true;
    var unused = end("cancelled", null);
  }

  boolean isCancelled() {
    return cancelled;
  }

  private synchronized CompletableFuture<Void> end(
      @Nullable String finish, @Nullable Throwable failure) {
    List<Step> steps = new ArrayList<>();
    if (!ended) {
      ended = true;
      steps.addAll(news(unasked));
      String sent = streamed == null || streamed.isEmpty() ? null : streamed.toString();
      if (sent != null || cancelled) {
        steps.add(Step.reply().text(sent).finish(finish).build());
      }
      if (failure != null) {
        steps.add(Step.error(failure).build());
      }
    }
    return invocation.recordAsync(steps);
  }

  private synchronized List<Step> reply(ChatResponse response) {
    streamed = null;
    tools.clear();
    response.aiMessage().toolExecutionRequests().forEach(call -> tools.add(new Tool(call)));
    return Steps.reply(response);
  }

  /** A request repeats the whole conversation. New are the results, and its last question. */
  private List<Step> news(List<ChatMessage> messages) {
    List<ToolExecutionResultMessage> told = new ArrayList<>();
    UserMessage last = null;
    for (ChatMessage message : messages) {
      if (message instanceof AiMessage) {
        told.clear();
      } else if (message instanceof ToolExecutionResultMessage result) {
        told.add(result);
      } else if (message instanceof UserMessage user) {
        last = user;
      }
    }
    List<Step> steps = new ArrayList<>();
    for (Tool tool : tools) {
      tool.findResultIn(told);
      if (tool.ran && !tool.recorded) {
        steps.add(tool.take());
      }
    }
    Steps.systemPrompt(messages).ifPresent(steps::add);
    if (last != null && !last.equals(question)) {
      question = last;
      steps.add(Steps.question(last));
    }
    return steps;
  }

  /** A tool that the latest reply asked for. */
  private static final class Tool {
    final ToolExecutionRequest request;
    @Nullable List<Content> result;
    boolean ran;
    boolean failed;
    boolean recorded;

    Tool(ToolExecutionRequest request) {
      this.request = request;
    }

    /** Removes what it finds, since some models give no ids. */
    void findResultIn(List<ToolExecutionResultMessage> told) {
      for (int i = 0; i < told.size(); i++) {
        ToolExecutionResultMessage message = told.get(i);
        if (Objects.equals(message.id(), request.id())
            && Objects.equals(message.toolName(), request.name())) {
          ran = true;
          failed |= Boolean.TRUE.equals(message.isError());
          result = told.remove(i).contents();
          return;
        }
      }
    }

    Step take() {
      recorded = true;
      return Steps.result(request, result, failed);
    }
  }
}
