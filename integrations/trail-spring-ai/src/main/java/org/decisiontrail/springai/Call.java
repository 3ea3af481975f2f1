package org.decisiontrail.springai;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.decisiontrail.TrailException;
import org.decisiontrail.core.Invocation;
import org.decisiontrail.core.Step;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.messages.AssistantMessage.ToolCall;
import org.springframework.ai.chat.messages.Message;
import org.springframework.ai.chat.messages.ToolResponseMessage;
import org.springframework.ai.chat.messages.ToolResponseMessage.ToolResponse;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.util.StringUtils;

/** One call of a client: what it has recorded, and what it still owes. */
final class Call {
  private final Invocation invocation;
  private final List<Message> given;
  private final List<Tool> tools = new ArrayList<>();

  /** What has been sent of a reply that is not yet recorded. */
  private final StringBuilder sent = new StringBuilder();

  private @Nullable UserMessage question;
  private boolean reachedModel;
  private boolean ended;

  /** Takes the caller's messages, before any memory or retrieval has added to them. */
  Call(Invocation invocation, List<Message> given) {
    this.invocation = invocation;
    this.given = given;
  }

  /** Queues what is new in a request. */
  synchronized CompletableFuture<Void> asked(List<Message> messages) {
    List<Step> steps = news(messages);
    reachedModel = true;
    return invocation.recordAsync(steps);
  }

  synchronized void streamed(@Nullable ChatResponse chunk) {
    sent.append(Steps.text(chunk));
  }

  /** Notes what an advisor, such as a guard or a cache, said in the model's place. */
  synchronized void delivered(@Nullable ChatResponse response) {
    if (!reachedModel) {
      streamed(response);
    }
  }

  void replied(@Nullable ChatResponse response) {
    invocation.record(reply(response));
  }

  synchronized CompletableFuture<Void> repliedAsync(@Nullable ChatResponse response) {
    return invocation.recordAsync(reply(response));
  }

  /** A failure waits for the next request, which shows what the model was told of it. */
  synchronized void toolRan(String name, String arguments, @Nullable String text, boolean failed) {
    boolean behindFailure = tools.stream().anyMatch(tool -> tool.failed);
    for (Tool tool : tools) {
      if (tool.awaits(name, arguments)) {
        tool.ran = true;
        tool.failed = failed;
        tool.text = text;
        if (ended || !(failed || behindFailure)) {
          var unused = invocation.recordAsync(List.of(tool.take()));
        }
        return;
      }
    }
  }

  void completed() {
    invocation.record(end(null, null));
  }

  synchronized CompletableFuture<Void> completedAsync() {
    return invocation.recordAsync(end(null, null));
  }

  /** The future never fails, since the caller is already being given a failure. */
  synchronized CompletableFuture<Void> failed(Throwable failure) {
    CompletableFuture<Void> recorded = invocation.recordAsync(end("error", failure));
    // Or a store that does not answer would be waited for twice.
    return failure instanceof TrailException
        ? CompletableFuture.allOf()
        : recorded.exceptionally(logged -> null);
  }

  synchronized void cancelled() {
    var unused = invocation.recordAsync(end("cancelled", null));
  }

  private synchronized List<Step> end(@Nullable String finish, @Nullable Throwable failure) {
    if (ended) {
      return List.of();
    }
    ended = true;
    List<Step> steps = news(reachedModel ? List.of() : given);
    if (!sent.isEmpty() || "cancelled".equals(finish)) {
      steps.add(Step.reply().text(sent.isEmpty() ? null : sent.toString()).finish(finish).build());
    }
    if (failure != null) {
      Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
      steps.add(Step.error(cause == null ? failure : cause).build());
    }
    return steps;
  }

  private synchronized List<Step> reply(@Nullable ChatResponse response) {
    sent.setLength(0);
    tools.clear();
    if (response != null) {
      for (Generation generation : response.getResults()) {
        generation.getOutput().getToolCalls().forEach(call -> tools.add(new Tool(call)));
      }
    }
    return Steps.reply(response);
  }

  /** A request repeats the whole conversation. New are the results, and the latest question. */
  private List<Step> news(List<Message> messages) {
    List<Step> steps = new ArrayList<>();
    List<ToolResponse> told = new ArrayList<>();
    sinceLastReply(messages, ToolResponseMessage.class).forEach(m -> told.addAll(m.getResponses()));
    for (Tool tool : tools) {
      tool.findResultIn(told);
      if (tool.ran && !tool.recorded) {
        steps.add(tool.take());
      }
    }
    Steps.systemPrompt(messages).ifPresent(steps::add);
    if (!reachedModel && !sinceLastReply(given, ToolResponseMessage.class).isEmpty()) {
      // The caller runs the tools itself, and has come back with their results.
      for (ToolResponse result : told) {
        steps.add(
            Step.toolResult(result.name()).callId(result.id()).text(result.responseData()).build());
      }
    }
    List<UserMessage> all =
        messages.stream()
            .filter(UserMessage.class::isInstance)
            .map(UserMessage.class::cast)
            .toList();
    if (!all.isEmpty()) {
      UserMessage last = all.get(all.size() - 1);
      // A memory can end with questions that got no answer, so only the caller's own are counted.
      int fresh =
          reachedModel
              ? (last.equals(question) ? 0 : 1)
              : sinceLastReply(given, UserMessage.class).size();
      all.stream().skip(Math.max(0, all.size() - fresh)).map(Steps::question).forEach(steps::add);
      question = last;
    }
    return steps;
  }

  private static <M extends Message> List<M> sinceLastReply(List<Message> messages, Class<M> kind) {
    List<M> found = new ArrayList<>();
    for (Message message : messages) {
      if (message instanceof AssistantMessage) {
        found.clear();
      } else if (kind.isInstance(message)) {
        found.add(kind.cast(message));
      }
    }
    return found;
  }

  /** A tool that the latest reply asked for. */
  private static final class Tool {
    private final ToolCall call;
    @Nullable String text;
    boolean ran;
    boolean failed;
    boolean recorded;

    Tool(ToolCall call) {
      this.call = call;
    }

    /** A tool is not told its call's id. Spring AI turns blank arguments into an empty object. */
    boolean awaits(String name, String arguments) {
      return !ran
          && name.equals(call.name())
          && (arguments.equals(call.arguments()) || !StringUtils.hasText(call.arguments()));
    }

    /** Removes what it finds, since some models give no ids. */
    void findResultIn(List<ToolResponse> told) {
      for (int i = 0; i < told.size(); i++) {
        if (Objects.equals(told.get(i).id(), call.id()) && told.get(i).name().equals(call.name())) {
          ran = true;
          text = told.remove(i).responseData();
          return;
        }
      }
    }

    Step take() {
      recorded = true;
      return Step.toolResult(call.name()).callId(call.id()).text(text).failed(failed).build();
    }
  }
}
