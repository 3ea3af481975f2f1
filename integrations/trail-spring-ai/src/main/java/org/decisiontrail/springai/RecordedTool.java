package org.decisiontrail.springai;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClientRequest;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.ai.model.tool.ToolCallingChatOptions;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.metadata.ToolMetadata;

/** A tool that tells its call how it went. No advisor is told that a tool failed. */
record RecordedTool(ToolCallback tool, Call call) implements ToolCallback {
  /** Returns the request with each of its tools wrapped. */
  static ChatClientRequest in(ChatClientRequest request, Call call) {
    if (!(request.prompt().getOptions() instanceof ToolCallingChatOptions options)) {
      return request;
    }
    List<ToolCallback> tools = options.getToolCallbacks();
    if (tools == null || tools.isEmpty()) {
      return request;
    }
    List<ToolCallback> recorded =
        tools.stream().<ToolCallback>map(tool -> new RecordedTool(tool, call)).toList();
    return request
        .mutate()
        .prompt(
            new Prompt(
                request.prompt().getInstructions(),
                options.mutate().toolCallbacks(recorded).build()))
        .build();
  }

  @Override
  public ToolDefinition getToolDefinition() {
    return tool.getToolDefinition();
  }

  @Override
  public ToolMetadata getToolMetadata() {
    return tool.getToolMetadata();
  }

  @Override
  public String call(String arguments) {
    return run(arguments, () -> tool.call(arguments));
  }

  @Override
  public String call(String arguments, @Nullable ToolContext context) {
    return run(arguments, () -> tool.call(arguments, context));
  }

  private String run(String arguments, Supplier<String> body) {
    String name = getToolDefinition().name();
    String result;
    try {
      result = body.get();
    } catch (RuntimeException | Error e) {
      call.toolRan(name, arguments, null, true);
      throw e;
    }
    call.toolRan(name, arguments, result, false);
    return result;
  }
}
