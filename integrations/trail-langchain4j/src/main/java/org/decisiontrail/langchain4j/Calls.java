package org.decisiontrail.langchain4j;

import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.internal.CurrentInvocation;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.invocation.InvocationParameters;
import dev.langchain4j.model.chat.ChatRequestOptions;
import dev.langchain4j.observability.api.AiServiceListenerRegistrar;
import dev.langchain4j.observability.api.event.AiServiceCancelledEvent;
import dev.langchain4j.observability.api.event.AiServiceCompletedEvent;
import dev.langchain4j.observability.api.event.AiServiceErrorEvent;
import dev.langchain4j.observability.api.event.AiServiceEvent;
import dev.langchain4j.observability.api.event.AiServiceStartedEvent;
import dev.langchain4j.observability.api.event.ToolExecutedEvent;
import dev.langchain4j.observability.api.listener.AiServiceListener;
import dev.langchain4j.service.tool.ToolExecution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.core.AgentRecorder;
import org.decisiontrail.core.Invocation;
import org.jspecify.annotations.Nullable;

/** Finds the call that a request or an event belongs to. */
final class Calls {
  /** What LangChain4j gives a method that has no {@code @MemoryId}. */
  private static final String NO_MEMORY_ID = "default";

  private final AgentRecorder recorder;

  /** Weak, since a stream that is never started has no last event. */
  private final Map<UUID, Call> begun = Collections.synchronizedMap(new WeakHashMap<>());

  Calls(AgentRecorder recorder) {
    this.recorder = recorder;
  }

  Call current(@Nullable ChatRequestOptions options) {
    Call call = begun.get(CurrentInvocation.invocationId(options));
    return call != null ? call : new Call(recorder.begin(null), List.of());
  }

  void toolRan(ToolExecution execution) {
    Call call = begun.get(execution.invocationContext().invocationId());
    if (call != null) {
      call.toolRan(execution.request(), execution.resultContents(), execution.hasFailed());
    }
  }

  /** A listener's exception would be logged and dropped. This way it reaches the caller. */
  AiServiceListenerRegistrar listeningBefore(AiServiceListenerRegistrar users) {
    return new AiServiceListenerRegistrar() {
      @Override
      public <T extends AiServiceEvent> void fireEvent(T event) {
        hear(event);
        users.fireEvent(event);
      }

      @Override
      public <T extends AiServiceEvent> void register(AiServiceListener<T> listener) {
        users.register(listener);
      }

      @Override
      public <T extends AiServiceEvent> void unregister(AiServiceListener<T> listener) {
        users.unregister(listener);
      }

      @Override
      public void shouldThrowExceptionOnEventError(boolean shouldThrow) {
        users.shouldThrowExceptionOnEventError(shouldThrow);
      }
    };
  }

  private void hear(AiServiceEvent event) {
    InvocationContext context = event.invocationContext();
    if (event instanceof AiServiceStartedEvent started) {
      List<ChatMessage> question = new ArrayList<>();
      started.systemMessage().ifPresent(question::add);
      question.add(started.userMessage());
      begun.put(context.invocationId(), new Call(begin(context), question));
    }
    Call call = begun.get(context.invocationId());
    if (call == null) {
      return;
    }
    if (event instanceof ToolExecutedEvent tool) {
      call.toolRan(tool.request(), tool.resultContents(), tool.isError());
    } else if (event instanceof AiServiceCompletedEvent) {
      call.completed();
    } else if (event instanceof AiServiceErrorEvent failed) {
      var unused = call.failed(failed.error());
    } else if (event instanceof AiServiceCancelledEvent) {
      call.cancelled();
    }
  }

  private Invocation begin(InvocationContext context) {
    Object id = context.chatMemoryId();
    InvocationParameters parameters = context.invocationParameters();
    return recorder.begin(
        id == null || id.equals(NO_MEMORY_ID) ? null : id.toString(),
        labels(parameters == null ? null : parameters.asMap().get(TrailAiServices.LABELS)));
  }

  private static Map<String, String> labels(@Nullable Object given) {
    Map<String, String> labels = new HashMap<>();
    if (given instanceof Map<?, ?> map) {
      map.forEach((key, value) -> labels.put(String.valueOf(key), String.valueOf(value)));
    } else if (given != null) {
      throw new InvalidInputException("the parameter " + TrailAiServices.LABELS + " is not a Map");
    }
    return labels;
  }
}
