package com.example.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapperSupplier;
import io.modelcontextprotocol.json.schema.jackson3.JacksonJsonSchemaValidatorSupplier;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.Map;
import org.decisiontrail.core.InMemoryStore;
import org.decisiontrail.core.Trail;
import org.decisiontrail.mcp.TrailTools;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.ai.mcp.McpToolUtils;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.function.FunctionToolCallback;

@Timeout(60)
class SpringAiTest {
  public record Order(String id) {}

  private static final String STATUS =
      """
      {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"status","arguments":{"id":"7"}}}
      """;
  private static final String START =
      """
      {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
      "capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      """;
  private static final String LIST =
      """
      {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"thought_record_list",\
      "arguments":{"limit":"2"}}}
      """;

  private final Trail trail = Trail.on(InMemoryStore.create());

  @BeforeEach
  void record() {
    trail.task("t").agent("a").plan("Check the order.");
  }

  @Test
  void theStdioServerLists() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    TrailTools.of(trail).serve(new ByteArrayInputStream(LIST.getBytes(UTF_8)), out);

    assertTrue(out.toString(UTF_8).contains("Check the order."));
  }

  @Test
  void oneServerHasTheTrailsToolsAndSpringAis() throws IOException {
    ToolCallback status =
        FunctionToolCallback.builder("status", (Order order) -> order.id() + " has shipped")
            .description("Gives an order's status.")
            .inputType(Order.class)
            .build();
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    InputStream in = Channels.newInputStream(requests.source());
    OutputStream out = Channels.newOutputStream(replies.sink());
    // Spring AI's starters name the Jackson 3 binding, whichever the SDK would find.
    var mapper = new JacksonMcpJsonMapperSupplier().get();
    McpSyncServer server =
        McpServer.sync(new StdioServerTransportProvider(mapper, in, out))
            .tools(TrailTools.of(trail).maxReply(40_000).syncTools())
            .tools(McpToolUtils.toSyncToolSpecification(status))
            .build();

    try (OutputStream client = Channels.newOutputStream(requests.sink());
        BufferedReader answers = new BufferedReader(Channels.newReader(replies.source(), UTF_8))) {
      client.write(START.getBytes(UTF_8));
      assertTrue(answers.readLine().contains("serverInfo"));
      client.write(LIST.getBytes(UTF_8));
      assertTrue(answers.readLine().contains("Check the order."));
      client.write(STATUS.getBytes(UTF_8));
      assertTrue(answers.readLine().contains("7 has shipped"));
    } finally {
      server.close();
    }
  }

  @Test
  void theValidatorIsOneThatSpringAisBindingCanUse() {
    var validator = new JacksonJsonSchemaValidatorSupplier().get();

    assertTrue(validator.validate(Map.of("type", "object"), Map.of()).valid());
  }
}
