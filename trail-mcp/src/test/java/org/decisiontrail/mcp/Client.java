package org.decisiontrail.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Talks to the stdio server in this process, and reads its answers with a parser of its own. */
final class Client {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private Client() {}

  static Map<String, Object> thought(String content) {
    return new HashMap<>(
        Map.of("type", "plan", "task_id", "t", "agent_id", "a", "content", content));
  }

  /** Returns a line with the id last, where the TypeScript client puts it. */
  static String request(Object id, String tool, Map<String, ?> arguments) {
    return "{\"method\":\"tools/call\",\"params\":"
        + write(Map.of("name", tool, "arguments", arguments))
        + ",\"jsonrpc\":\"2.0\",\"id\":"
        + write(id)
        + "}\n";
  }

  static CallToolResult call(TrailTools tools, String tool, Map<String, ?> arguments) {
    List<Map<String, Object>> replies =
        exchange(tools, request(1, tool, arguments).getBytes(UTF_8));
    assertThat(replies).hasSize(1);
    return result(replies.get(0));
  }

  /** Returns the one reply to a line, which must take at most so many bytes. */
  static Map<String, Object> within(int bytes, TrailTools tools, String line) {
    String output = output(tools, line.getBytes(UTF_8));
    assertThat(output.getBytes(UTF_8).length).isLessThanOrEqualTo(bytes);
    assertThat(output).hasLineCount(1);
    return parse(output);
  }

  static List<Map<String, Object>> exchange(TrailTools tools, byte[] input) {
    return replies(output(tools, input));
  }

  static String output(TrailTools tools, byte[] input) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      tools.serve(new ByteArrayInputStream(input), out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString(UTF_8);
  }

  static List<Map<String, Object>> replies(String output) {
    List<Map<String, Object>> replies = output.lines().map(Client::parse).toList();
    assertThat(replies).allSatisfy(reply -> assertThat(reply).containsEntry("jsonrpc", "2.0"));
    return replies;
  }

  static CallToolResult result(Map<String, Object> reply) {
    assertThat(reply).containsKey("result");
    return MAPPER.convertValue(reply.get("result"), CallToolResult.class);
  }

  /** Returns a result's structured content, which its text must repeat. */
  static Map<String, Object> json(CallToolResult result) {
    assertThat(result.isError()).as(text(result)).isFalse();
    assertThat(result.structuredContent()).isEqualTo(parse(text(result)));
    return object(result.structuredContent());
  }

  static String refusal(CallToolResult result) {
    assertThat(result.isError()).isTrue();
    return text(result);
  }

  @SuppressWarnings("unchecked")
  static Map<String, Object> object(Object json) {
    return (Map<String, Object>) json;
  }

  static List<Map<String, Object>> objects(Object json) {
    return ((List<?>) json).stream().map(Client::object).toList();
  }

  static Map<String, Object> parse(String json) {
    try {
      return object(MAPPER.readValue(json, Map.class));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String text(CallToolResult result) {
    assertThat(result.content()).hasSize(1);
    return ((TextContent) result.content().get(0)).text();
  }

  private static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
