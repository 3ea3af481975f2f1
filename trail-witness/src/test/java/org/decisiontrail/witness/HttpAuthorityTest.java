package org.decisiontrail.witness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtType;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.AttestationRound;
import org.decisiontrail.core.Attester;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.History;
import org.decisiontrail.core.InMemoryStore;
import org.decisiontrail.core.TimeStampVerifier;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.jdbc.testing.LocalAuthority;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
@Timeout(20)
class HttpAuthorityTest {
  private static final byte[] DATA = "a checkpoint".getBytes(UTF_8);

  @TempDir Path folder;
  private final TrailPrivateKey key = TrailPrivateKey.generate("example.com/stamped");
  private final Trail trail = Trail.on(InMemoryStore.create());
  private final CountDownLatch over = new CountDownLatch(1);
  private LocalAuthority local;
  private Anchor anchor;
  private History history;
  private Checkpoint checkpoint;

  @BeforeEach
  void start() {
    local = LocalAuthority.start(folder);
    anchor = Anchor.file(folder.resolve("anchor"));
    history = History.folder(folder.resolve("history"));
    trail.append(
        Thought.builder()
            .type(ThoughtType.PLAN)
            .taskId("task")
            .agentId("agent")
            .content("go")
            .build());
    checkpoint = trail.log().firstCheckpoint(key, anchor);
  }

  @AfterEach
  void stop() {
    trail.close();
    if (local != null) {
      local.close();
    }
  }

  @Test
  void opensslAcceptsWhatAnAttesterStores() throws IOException {
    Instant before = Instant.now().minusSeconds(1);
    AttestationRound round = attest(local.url(), Duration.ofSeconds(10));

    assertThat(round.failures()).isEmpty();
    assertThat(round.attestation().orElseThrow().time().orElseThrow())
        .isBetween(before, Instant.now());
    String stored = Files.readString(folder.resolve("history/00000000000000000001.checkpoint"));
    Files.writeString(folder.resolve("text"), stored.substring(0, stored.indexOf("\n\n") + 1));
    assertThat(
            local.openssl(
                "ts -verify -CAfile root.pem -data ../text -in ../history/00000000000000000001.tsr"))
        .contains("Verification: OK");
  }

  @Test
  void weakDigestsAreRefusedInTheImprintTheSignatureAndTheChain() throws Exception {
    TimeStampVerifier verifier = Rfc3161.verifier(local.root());
    Files.write(folder.resolve("data"), DATA);
    assertThat(verifier.verify(stampBy("sha512", ""), DATA)).isBeforeOrEqualTo(Instant.now());

    StampReaderTest.assertUntrusted(verifier, stampBy("sha1", ""), DATA, "weak");
    StampReaderTest.assertUntrusted(verifier, stampBy("sha256", "-sha1"), DATA, "weak");
    local.certifySigner("sha1");
    StampReaderTest.assertUntrusted(verifier, stampBy("sha256", ""), DATA, "weak");
  }

  @Test
  void aRootThatTheStampCarriesIsNotTrusted() throws Exception {
    Files.write(folder.resolve("data"), DATA);
    try (LocalAuthority other = LocalAuthority.start(folder)) {
      StampReaderTest.assertUntrusted(
          Rfc3161.verifier(other.root()),
          stampBy("sha256", "-chain root.pem"),
          DATA,
          "leads to no root");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"file:///roots", "ftp://127.0.0.1/", "http:///x", "tsa"})
  void aUrlThatIsNotHttpIsRefused(URI url) {
    assertThatThrownBy(() -> Rfc3161.authority(url, local.root()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("http or https");
  }

  @ParameterizedTest
  @CsvSource({
    "silent, no answer in 500 ms",
    "slow, no answer in 500 ms",
    "redirects, HTTP status 307",
    "refuses, refused to give a time stamp",
    "replays, answers another request",
    "rubbish, not a well-formed",
    "endless, over the limit",
    "signsWrongly, signature does not hold"
  })
  void aBadAuthorityIsAskedOnceAndNamed(String fault, String cause) throws IOException {
    AtomicInteger requests = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          try (exchange) {
            misbehave(fault, exchange);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
    server.start();
    try {
      AttestationRound round =
          attest(
              URI.create("http://127.0.0.1:" + server.getAddress().getPort()),
              Duration.ofMillis(cause.contains("500 ms") ? 500 : 10_000));

      assertThat(round.failures()).containsOnlyKeys("the time-stamp authority");
      assertThat(round.failures().get("the time-stamp authority")).contains(cause);
      assertThat(round.attestation()).isEmpty();
      assertThat(history.stamp(1)).isEmpty();
      assertThat(history.checkpoint(1)).isEmpty();
      assertThat(requests).hasValueLessThanOrEqualTo(1);
    } finally {
      over.countDown();
      server.stop(0);
    }
  }

  private void misbehave(String fault, HttpExchange exchange)
      throws IOException, InterruptedException {
    byte[] request = exchange.getRequestBody().readAllBytes();
    switch (fault) {
      case "silent" -> over.await();
      case "slow", "endless" -> {
        exchange.sendResponseHeaders(200, 0);
        while (!over.await(1, TimeUnit.MILLISECONDS)) {
          exchange.getResponseBody().write(new byte[fault.equals("slow") ? 1 : 65_536]);
          exchange.getResponseBody().flush();
        }
      }
      case "redirects" -> {
        exchange.getResponseHeaders().set("Location", local.url().toString());
        exchange.sendResponseHeaders(307, -1);
      }
      case "refuses" -> send(exchange, local.reply(DATA, ""));
      case "replays" ->
          send(
              exchange,
              Rfc3161.authority(local.url(), local.root()).stamp(checkpoint.signedBytes()));
      case "rubbish" -> send(exchange, DATA);
      case "signsWrongly" ->
          send(exchange, StampReaderTest.withLastBitFlipped(local.reply(request, "")));
      default -> throw new AssertionError(fault);
    }
  }

  private static void send(HttpExchange exchange, byte[] body) throws IOException {
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private byte[] stampBy(String imprintDigest, String replyOptions) throws IOException {
    local.openssl("ts -query -cert -data ../data -out ../query -" + imprintDigest);
    return local.reply(Files.readAllBytes(folder.resolve("query")), replyOptions);
  }

  private AttestationRound attest(URI url, Duration limit) {
    Attester attester =
        Attester.builder(history)
            .authority(Rfc3161.authority(url, local.root()))
            .timeLimit(limit)
            .build();
    return trail.log().attest(attester, anchor, TrustedKeys.of(key.publicKey()));
  }
}
