package org.decisiontrail.mcp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.decisiontrail.mcp.Client.object;
import static org.decisiontrail.mcp.Client.refusal;
import static org.decisiontrail.mcp.Client.request;
import static org.decisiontrail.mcp.Client.result;
import static org.decisiontrail.mcp.Client.thought;

import com.google.common.primitives.Bytes;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.decisiontrail.Query;
import org.decisiontrail.core.InMemoryStore;
import org.decisiontrail.core.Trail;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StdioServerTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":\"last\",\"method\":\"ping\"}";
  private static final Map<String, Object> PONG =
      Map.of("jsonrpc", "2.0", "id", "last", "result", Map.of());

  private final Trail trail = Trail.on(InMemoryStore.create());

  @Test
  void requestsSentAtOnceAreAllAnsweredAndWrittenInOrder() {
    List<String> steps = IntStream.range(0, 500).mapToObj(i -> "\ud83d\ude00\u2028" + i).toList();
    String input =
        steps.stream()
            .map(step -> request(step, "thought_record", thought(step)))
            .collect(Collectors.joining());

    assertThat(exchange(input.strip())).extracting(reply -> reply.get("id")).isEqualTo(steps);
    assertThat(trail.list(Query.all()))
        .extracting(record -> record.content().orElseThrow())
        .isEqualTo(steps);
  }

  @ParameterizedTest
  @CsvSource({"2024-11-05, 2024-11-05", "2025-06-18, 2025-06-18", "2099-01-01, 2025-11-25"})
  void initializeAgreesOnARevision(String asked, String agreed) {
    String line =
        "{'jsonrpc':'2.0','id':0,'method':'initialize','params':{'protocolVersion':'"
            + asked
            + "','capabilities':{},'clientInfo':{'name':'test','version':'1'}}}";
    Map<String, Object> result = object(exchange(line.replace('\'', '"')).get(0).get("result"));

    assertThat(result).containsEntry("protocolVersion", agreed);
    assertThat(object(result.get("capabilities"))).containsOnlyKeys("tools");
    assertThat((String) object(result.get("serverInfo")).get("version"))
        .matches("\\d+\\.\\d+\\.\\d+.*");
  }

  @Test
  void blankLinesNotificationsAndResponsesGetNoAnswer() {
    String input =
        "\ufeff{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\r\n\r\n \t\n\n"
            + "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}}\n"
            + request(1, "thought_record", thought("x")).replace(",\"id\":1", "")
            + PING
            + "\r\n";

    assertThat(exchange(input)).containsExactly(PONG);
    assertThat(trail.list(Query.all())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SECRET | -32700 |
          {"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"SECRET | -32700 | 7
          {"jsonrpc":"2.0","id":7,"method":"ping"} SECRET | -32700 | 7
          {"jsonrpc":"2.0","id":7,"id":8,"method":"ping"} | -32700 |
          null | -32600 |
          [{"jsonrpc":"2.0","id":7,"method":"ping"}] | -32600 |
          {"jsonrpc":"2.0","id":null,"method":"ping"} | -32600 |
          {"jsonrpc":"2.0","id":1.5,"method":"ping"} | -32600 |
          {"jsonrpc":"2.0","id":7} | -32600 | 7
          {"jsonrpc":"1.0","id":7,"method":"ping"} | -32600 | 7
          {"jsonrpc":"2.0","id":7,"method":"server/discover"} | -32601 | 7
          {"jsonrpc":"2.0","id":7,"method":"tools/call"} | -32602 | 7
          {"jsonrpc":"2.0","id":7,"method":"tools/call","params":"SECRET"} | -32602 | 7
          {"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"erase"}} | -32602 | 7
          {"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"thought_record","arguments":"SECRET"}} | -32602 | 7
          """)
  void aMalformedLineGetsAnErrorAndTheNextIsServed(String line, int code, Integer id) {
    List<Map<String, Object>> replies = exchange(line + "\n" + PING);

    assertThat(replies).hasSize(2).endsWith(PONG);
    assertThat(object(replies.get(0).get("error"))).containsEntry("code", code);
    assertThat(replies.get(0).get("id")).isEqualTo(id);
    assertThat(replies.get(0).values()).doesNotContainNull();
    assertThat(replies.toString()).doesNotContain("SECRET");
  }

  @Test
  void anIdComesBackExactly() {
    BigInteger id = new BigInteger("123456789012345678901234567890");
    assertThat(exchange(request(id, "audit_verify_trail", Map.of())).get(0))
        .containsEntry("id", id);
  }

  @Test
  void aDuplicateKeyIsRefusedByName() {
    String line =
        request(7, "thought_record", thought("x"))
            .replace("\"content\"", "\"content\":\"y\",\"content\"");
    assertRefused(line.getBytes(UTF_8), "\"content\" is given twice");
  }

  @Test
  void textThatIsNotUtf8IsRefusedAndNeverRepaired() {
    assertRefused(
        request(7, "thought_record", thought("caf\u00e9")).getBytes(ISO_8859_1), "not UTF-8");
  }

  @Test
  void anUnpairedSurrogateIsRefusedByName() {
    String line = request(7, "thought_record", thought("HALF")).replace("HALF", "\\ud83d");
    assertRefused(line.getBytes(UTF_8), "\"content\" has the unpaired surrogate");
  }

  @Test
  void aLineOfTooManyValuesIsRefused() {
    String line =
        request(7, "thought_record", thought("HERE"))
            .replace("\"HERE\"", "[" + "{},".repeat(100_000) + "{}]");

    assertRefused(line.getBytes(UTF_8), "100,000 JSON values");
  }

  @Test
  void aLongLineIsReadAsStrictlyAsAShortOne() {
    String line = request(7, "thought_record", thought("\u00e9".repeat(5 << 20)));

    assertRefused(line.getBytes(ISO_8859_1), "not UTF-8");
    assertRefused(line.replace("\"type\"", "\"type\":\"plan\",\"type\"").getBytes(UTF_8), "twice");
    assertThat(exchange(line.strip() + "{}").get(0)).containsKey("error");
    assertThat(trail.list(Query.all())).isEmpty();
  }

  @Test
  void contentOverItsLimitIsRefusedByName() {
    String line = request(7, "thought_record", thought("x".repeat((16 << 20) + 1)));
    assertRefused(line.getBytes(UTF_8), "\"content\" is over the limit of 16 MiB");
  }

  @Test
  @Timeout(120)
  @Tag("slow")
  void aLineLargerThanTheHeapIsRefusedAndTheNextIsServed() throws Exception {
    Process server =
        new ProcessBuilder(ServerProcess.command("ours"))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try {
      String[] halves = request(7, "thought_record", thought("HERE")).split("HERE", 2);
      byte[] mebibyte = "x".repeat(1 << 20).getBytes(UTF_8);
      try (OutputStream in = server.getOutputStream()) {
        in.write(halves[0].getBytes(UTF_8));
        for (int i = 0; i < 220; i++) {
          in.write(mebibyte);
        }
        in.write((halves[1] + PING).getBytes(UTF_8));
      }
      List<Map<String, Object>> replies =
          Client.replies(new String(server.getInputStream().readAllBytes(), UTF_8));

      assertThat(replies).hasSize(2).endsWith(PONG);
      assertThat(replies.get(0)).containsEntry("id", 7);
      assertThat(refusal(result(replies.get(0)))).contains("64 MiB");
      assertThat(server.waitFor()).isZero();
    } finally {
      server.destroyForcibly();
    }
  }

  private void assertRefused(byte[] line, String cause) {
    List<Map<String, Object>> replies =
        Client.exchange(TrailTools.of(trail), Bytes.concat(line, PING.getBytes(UTF_8)));

    assertThat(replies).hasSize(2).endsWith(PONG);
    assertThat(replies.get(0)).containsEntry("id", 7);
    assertThat(refusal(result(replies.get(0)))).contains(cause);
    assertThat(trail.list(Query.all())).isEmpty();
  }

  private List<Map<String, Object>> exchange(String input) {
    return Client.exchange(TrailTools.of(trail), input.getBytes(UTF_8));
  }
}
