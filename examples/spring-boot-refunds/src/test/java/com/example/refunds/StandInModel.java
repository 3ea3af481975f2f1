package com.example.refunds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** OpenAI's server on loopback. It asks for a refund, and then says how that went. */
final class StandInModel implements AutoCloseable {
  private static final String REFUND =
      """
      "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [
        {"id": "call-1", "type": "function", "function": {"name": "refund", "arguments":
          "{\\"orderId\\": \\"A-17\\", \\"cents\\": 1990, \\"reason\\": \\"Arrived broken.\\"}"}}]}
      """;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  StandInModel() throws IOException {
    server.createContext("/", StandInModel::answer);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    String choice =
        !request.contains("tool_call_id")
            ? REFUND
            : say(
                request.contains("refunded already")
                    ? "That order was refunded before, so I cannot refund it again."
                    : "I am sorry about that. I have refunded 19.90 EUR.");
    byte[] body =
        ("{\"id\": \"1\", \"created\": 1, \"model\": \"stand-in\", \"choices\": [{\"index\": 0, "
                + choice
                + "}]}")
            .getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }

  private static String say(String text) {
    return "\"finish_reason\": \"stop\", \"message\": {\"role\": \"assistant\", \"content\": \""
        + text
        + "\"}";
  }
}
