package org.decisiontrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.Policy;
import org.decisiontrail.core.TrustedKeys;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WitnessCommandTest extends CommandFixture {
  private static final String WITNESS = "witness --key {} --public-key {} --state {}";
  private Path key;
  private Path pub;
  private Path state;

  @BeforeEach
  void makeAKey() {
    trail("keygen --witness --name w.example --out {}", folder.resolve("w")).fine("policy");
    key = folder.resolve("w.key");
    pub = folder.resolve("w.pub");
    state = folder.resolve("state");
  }

  @Test
  void aWitnessKeyAndATrailKeyNeverStandInForEachOther() {
    trail(WITNESS, KEY, PUB, state).fails(2, "witness");
    trail(WITNESS, key, pub, state).fails(2, "witness");
    importVectors();
    trail("checkpoint --first --key {} --checkpoint {}", key, state).fails(2, "witness");
    trail("keygen --witness --name w --from-pem x.pem").fails(2, "--witness");
    assertThat(state).doesNotExist();
  }

  @Test
  void anAddressOrAStateThatCannotBeUsedIsNamed() throws IOException {
    for (String address : List.of("8080", ":8080", "127.0.0.1:70000", "127.0.0.1:x")) {
      trail(WITNESS + " --listen {}", key, PUB, state, address).fails(2, "HOST:PORT");
    }
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + taken.getLocalPort();
      trail(WITNESS + " --listen {}", key, PUB, state, address).fails(3, "cannot listen", address);
    }
    trail(WITNESS, key, PUB, key).fails(2, "is not a folder");
    write("state/a.state", "");
    trail(WITNESS, key, PUB, state).fails(1, "a.state is damaged");
  }

  @Test
  @Tag("slow")
  void itPrintsItsAddressCosignsAndStopsOnASignalWithZero() throws Exception {
    Process process =
        new ProcessBuilder(
                words(
                    "{} -cp {} {} " + WITNESS,
                    Path.of(System.getProperty("java.home"), "bin", "java"),
                    System.getProperty("java.class.path"),
                    Main.class.getName(),
                    key,
                    PUB,
                    state))
            .start();
    try (BufferedReader out = process.inputReader()) {
      String url = out.readLine().replace("Listening on ", "");
      assertThat(url).startsWith("http://127.0.0.1:");
      String signed = Files.readString(CHECKPOINT_4);
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(url + "/add-checkpoint"))
              .POST(HttpRequest.BodyPublishers.ofString("old 0\n\n" + signed))
              .build();
      String line =
          HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
      Policy policy = Policy.parse("witness w " + Files.readString(pub) + "quorum w");
      assertThat(policy.check(Checkpoint.parse(signed + line, TrustedKeys.read(PUB))).time())
          .isPresent();
      process.toHandle().destroy();
      assertThat(process.waitFor(20, TimeUnit.SECONDS)).isTrue();
      assertThat(process.exitValue()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }
}
