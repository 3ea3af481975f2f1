package org.decisiontrail.langchain4j;

import dev.langchain4j.internal.DefaultExecutorProvider;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Passes one streamed reply on to the service, in order, and holds it back while a step is not yet
 * durable. It never blocks. The model calls it from one thread at a time.
 */
final class Relay {
  private final Call call;
  private final Consumer<Throwable> onError;
  private final List<Runnable> toolStarts = new ArrayList<>();
  private volatile CompletableFuture<Void> tail = CompletableFuture.allOf();
  private volatile boolean failed;

  Relay(Call call, ChatRequest request, Consumer<Throwable> onError) {
    this.call = call;
    this.onError = onError;
    holdUntil(() -> call.asked(request));
  }

  /** What follows a commit may run tools, which must not hold up the trail's other results. */
  static CompletableFuture<Void> offTrailThread(CompletableFuture<Void> commit) {
    return commit.isDone()
        ? commit
        : commit.whenCompleteAsync(
            (done, failure) -> {}, DefaultExecutorProvider.getDefaultExecutor());
  }

  void pass(Runnable delivery) {
    tail = tail.thenRun(() -> deliver(delivery));
  }

  void passText(String text, Runnable delivery) {
    pass(
        () -> {
          call.streamed(text);
          delivery.run();
        });
  }

  /** The service may start a tool as soon as it hears of it, so that waits for the whole reply. */
  void passWithReply(Runnable toolStart) {
    toolStarts.add(toolStart);
  }

  void passReply(ChatResponse response, Runnable delivery) {
    holdUntil(() -> call.repliedAsync(response));
    toolStarts.forEach(this::pass);
    pass(delivery);
  }

  void passError(Throwable failure) {
    holdUntil(() -> call.failed(failure));
    pass(() -> fail(failure));
  }

  private void holdUntil(Supplier<CompletableFuture<Void>> commit) {
    tail =
        tail.thenCompose(
                done -> isOver() ? CompletableFuture.allOf() : offTrailThread(commit.get()))
            .exceptionally(
                failure -> {
                  Throwable cause =
                      failure instanceof CompletionException ? failure.getCause() : null;
                  deliver(() -> fail(cause == null ? failure : cause));
                  return null;
                });
  }

  private void deliver(Runnable delivery) {
    try {
      if (!isOver()) {
        delivery.run();
      }
    } catch (RuntimeException e) {
      // As the model's own client would, had it been the caller.
      onError.accept(e);
    }
  }

  private void fail(Throwable failure) {
    failed = true;
    onError.accept(failure);
  }

  private boolean isOver() {
    return failed || call.isCancelled();
  }
}
