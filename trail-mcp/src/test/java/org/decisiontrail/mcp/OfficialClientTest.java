package org.decisiontrail.mcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OfficialClientTest {
  @ParameterizedTest
  @ValueSource(strings = {"ours", "host"})
  void theJavaClientRecordsListsAndVerifies(String server) {
    List<String> command = ServerProcess.command(server);
    ServerParameters process =
        ServerParameters.builder(command.get(0)).args(command.subList(1, command.size())).build();
    try (McpSyncClient client =
        McpClient.sync(new StdioClientTransport(process, McpJsonDefaults.getMapper()))
            .initializationTimeout(Duration.ofMinutes(2))
            .requestTimeout(Duration.ofMinutes(2))
            .build()) {
      client.initialize();
      assertThat(client.listTools().tools())
          .extracting(Tool::name, tool -> tool.annotations().readOnlyHint())
          .containsExactly(
              tuple("thought_record", false),
              tuple("thought_record_list", true),
              tuple("audit_verify_chain", true),
              tuple("audit_verify_trail", true));

      Object record =
          Client.json(call(client, "thought_record", Client.thought("a\0\nb"))).get("record");
      assertThat(Client.object(record)).containsEntry("content", "a\0\nb");
      assertThat(Client.json(call(client, "thought_record_list", Map.of())))
          .isEqualTo(Map.of("records", List.of(record)));
      assertThat(Client.json(call(client, "audit_verify_chain", Map.of("task_id", "t"))))
          .containsEntry("valid", true)
          .containsEntry("total_records", 1);
      for (Map<String, Object> loose :
          List.<Map<String, Object>>of(
              Map.of("limit", "2", "newest_first", "true"),
              Map.of("task_id", "", "type", "", "limit", "", "after", "", "newest_first", ""))) {
        assertThat(Client.json(call(client, "thought_record_list", loose)))
            .isEqualTo(Map.of("records", List.of(record)));
      }
      assertThat(Client.refusal(call(client, "thought_record_list", Map.of("tsak_id", ""))))
          .contains("tsak_id");
      assertThat(Client.json(call(client, "audit_verify_trail", Map.of())))
          .containsEntry("valid", true);
      assertThat(Client.refusal(call(client, "thought_record_list", Map.of("limit", -1))))
          .contains("limit");
    }
  }

  private static CallToolResult call(
      McpSyncClient client, String tool, Map<String, Object> arguments) {
    return client.callTool(new CallToolRequest(tool, arguments, null));
  }
}
