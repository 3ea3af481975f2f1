package org.decisiontrail.witness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.decisiontrail.StorageException;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.core.WitnessPrivateKey;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WitnessProcessTest extends WitnessFixture {
  private final List<Process> processes = new ArrayList<>();

  /** A witness that runs until its input ends. */
  static final class Child {
    public static void main(String[] args) throws IOException {
      try (WitnessServer server =
          WitnessServer.builder(
                  WitnessPrivateKey.parse(args[0]), TrustedKeys.parse(args[1]), Path.of(args[2]))
              .start()) {
        System.out.println(server.url());
        System.in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  private URI start(String... wrapper) throws IOException {
    List<String> command = new ArrayList<>(List.of(wrapper));
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            Child.class.getName(),
            key.secretText(),
            trailKey.publicKey().text(),
            state().toString()));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    processes.add(process);
    return URI.create(process.inputReader().readLine());
  }

  @AfterEach
  void stop() {
    for (Process process : processes) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().onExit().join();
    }
  }

  /** The last case has no kill until after the answer, which shows that there is no third sync. */
  @ParameterizedTest
  @CsvSource({
    "write,1,1,false",
    "fsync,1,1,false",
    "/^rename,1,1,false",
    "fsync,2,2,false",
    "fsync,3,2,true"
  })
  void aKillAtAnyWriteOrSyncNeverGoesBackOrCosignsBoth(
      String call, int number, int held, boolean answers) throws Exception {
    assumeTrue(
        "true".equals(System.getenv("CI"))
            || Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(bin -> Files.isExecutable(Path.of(bin, "strace"))),
        "strace is not installed");
    Story honest = new Story("a", 2);
    Story forged = new Story("b", 2);
    try (WitnessServer server = WitnessServer.builder(key, keys, state()).start()) {
      assertThat(post(server.url(), honest.proof(0, 1)).status()).isEqualTo(200);
    }
    Path real = state().toRealPath();
    String file = real.resolve(ID + ".state").toString();
    URI doomed =
        start(
            "strace",
            "-f",
            "-o",
            "/dev/null",
            "-P",
            real.toString(),
            "-P",
            file,
            "-P",
            file + ".tmp",
            "-e",
            "trace=" + call,
            "-e",
            "inject=" + call + ":signal=KILL:when=" + number);
    if (answers) {
      assertThat(post(doomed, honest.proof(1, 2)).status()).isEqualTo(200);
      stop();
    } else {
      assertThatThrownBy(() -> post(doomed, honest.proof(1, 2)))
          .isInstanceOf(StorageException.class);
      assertThat(processes.get(0).waitFor()).isEqualTo(137);
    }
    try (WitnessServer server = WitnessServer.builder(key, keys, state()).start()) {
      assertThat(monitor(server.url())).contains(honest.at(held));
      assertThat(post(server.url(), forged.proof(0, 2)).status()).isEqualTo(409);
      assertThat(post(server.url(), honest.proof(held, 2)).status()).isEqualTo(200);
      assertThat(post(server.url(), forged.proof(1, 2)).status()).isEqualTo(409);
      assertThat(post(server.url(), forged.proof(2, 2)).status()).isEqualTo(422);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ofTwoRacingHistoriesExactlyOneIsCosigned(boolean twoProcesses) throws IOException {
    List<Story> stories = List.of(new Story("a", 2), new Story("b", 2));
    URI one = start();
    List<URI> servers = List.of(one, twoProcesses ? start() : one);
    for (int round = 0; round < 20; round++) {
      Files.deleteIfExists(state().resolve(ID + ".state"));
      int from = round % 2;
      if (from > 0) {
        assertThat(post(one, stories.get(0).proof(0, from)).status()).isEqualTo(200);
      }
      List<Integer> statuses =
          Stream.of(0, 1)
              .map(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> post(servers.get(i), stories.get(i).proof(from, 2)).status(),
                          task -> new Thread(task).start()))
              .toList()
              .stream()
              .map(CompletableFuture::join)
              .toList();
      assertThat(statuses).containsExactlyInAnyOrder(200, 409);
      assertThat(monitor(one)).contains(stories.get(statuses.indexOf(200)).at(2));
    }
  }
}
