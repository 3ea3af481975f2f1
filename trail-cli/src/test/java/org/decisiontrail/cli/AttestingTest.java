package org.decisiontrail.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.decisiontrail.cli.terminal.ExitStatus;
import org.decisiontrail.cli.terminal.Messages;
import org.decisiontrail.cli.terminal.Output;
import org.decisiontrail.cli.terminal.Terminal;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.core.WitnessPrivateKey;
import org.decisiontrail.jdbc.testing.LocalAuthority;
import org.decisiontrail.witness.WitnessServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class AttestingTest extends WitnessedFixture {
  private static final String WITNESSED = "2026-04-17T00:01:00Z";

  private WitnessServer witness;

  @BeforeEach
  void startAWitness() throws IOException {
    WitnessPrivateKey witnessKey = WitnessPrivateKey.generate("witness.example.com");
    witness =
        WitnessServer.builder(witnessKey, TrustedKeys.read(PUB), folder.resolve("state"))
            .clock(Clock.fixed(Instant.parse(WITNESSED), ZoneOffset.UTC))
            .start();
    policy("1 w", "witness w " + witnessKey.publicText() + " " + witness.url());
  }

  @AfterEach
  void stopIt() {
    witness.close();
  }

  @Test
  void aConsistencyProofLeadsFromTheHeldCheckpointToTheNewer() throws IOException {
    importVectors();
    Path proof = folder.resolve("proof");
    Path saved = folder.resolve("saved");
    trail(
            "prove --extends {} --checkpoint {} --public-key {} --out {}",
            CHECKPOINT_4,
            CHECKPOINT_7,
            PUB,
            proof)
        .fine();
    String text = Files.readString(proof);
    assertThat(text).startsWith("old 4\n").endsWith("\n\n" + Files.readString(CHECKPOINT_7));
    String line = "verify-proof {} --public-key {} --checkpoint {} --out {}";

    Path changed =
        write("changed", text.replace(text.lines().toList().get(1), "A".repeat(43) + "="));
    trail(line, changed, PUB, CHECKPOINT_4, saved).fails(1, "NOT PROVEN");
    trail(line, proof, PUB, CHECKPOINT_7, saved).fails(2, "starts from 4");
    trail(line + " --policy {}", proof, PUB, CHECKPOINT_4, saved, policy).fails(1, "no quorum");
    trail(line, proof, PUB, CHECKPOINT_4, proof).fails(2, "would replace");
    trail("verify-proof {} --public-key {}", proof, PUB).fails(2, "--checkpoint");
    assertThat(saved).doesNotExist();

    Path mailed = write("mailed", "\uFEFF" + text.replace("\n", "\r\n"));
    assertThat(trail(line + " --json", mailed, PUB, CHECKPOINT_4, saved).fine().json())
        .containsEntry("old_size", 4)
        .containsEntry("size", 7);
    assertThat(saved).hasSameBinaryContentAs(CHECKPOINT_7);
  }

  @Test
  void aHeldCheckpointDemandsThatVeryTree() {
    Path proof = VECTORS.resolve("record-4.tlog-proof");
    String line = "verify-proof {} --public-key {} --checkpoint {}";
    trail(line, proof, PUB, CHECKPOINT_7).fine("PROVEN");
    trail(line, proof, PUB, CHECKPOINT_4).fails(2, "ask for a proof at 4 records");
    trail(line + " --out {}", proof, PUB, CHECKPOINT_7, anchor).fails(2, "--out is for");

    piped(
            "{\"type\":\"plan\",\"task_id\":\"t\",\"agent_id\":\"a\",\"content\":\"x\"}\n"
                .repeat(7),
            "record --from -")
        .fine();
    sign("").fine();
    trail(line, proof, PUB, anchor).fails(1, "fork", "evidence");
  }

  @Test
  void aProofShowsWhoWitnessedItAndWhenItExisted() {
    importVectors();
    assertThat(attest("--json").fine().json())
        .containsEntry("size", 7)
        .containsEntry("attested", true)
        .containsEntry("witnesses", Map.of("w", WITNESSED));
    record("later", "x");
    attest("").fine();
    Path proof = folder.resolve("proof");

    trail("prove {} --history {} --public-key {} --out {}", id(4), history, PUB, proof).fine();
    trail("verify-proof {} --policy {}", proof, policy)
        .fine(
            "signed at 7 records",
            "Witnessed by w.",
            "Existed by " + WITNESSED + " (",
            "its own time is 2026-04-17T00:00:03.000Z");
    trail("prove --task refund-7 --history {} --key {} --out {}", history, KEY, proof).fine();
    assertThat(trail("verify-proof {} --policy {} --json", proof, policy).fine().json())
        .containsEntry("size", 8)
        .containsEntry("attested_at", WITNESSED);

    Path bare = VECTORS.resolve("record-4.tlog-proof");
    trail("verify-proof {} --policy {}", bare, policy).fails(1, "no quorum");
    trail("verify-proof {} --policy {} --checkpoint {}", bare, policy, kept(7, ".checkpoint"))
        .fine("Witnessed by w.");
    trail(
            "prove {} --history {} --public-key {} --out {}",
            id(4),
            history,
            PUB,
            kept(7, ".checkpoint"))
        .fails(2, "would replace");
  }

  @Test
  void theVerdictCountsWhatWasDatedAndAFalseTimeIsNoCaseForRecovery() {
    recordAt(Instant.parse("2025-01-01T00:00:00Z"), "early");
    recordAt(Instant.parse("2026-04-17T00:00:30Z"), "timely");
    attest("").fine();
    recordAt(Instant.parse("2999-01-01T00:00:00Z"), "future");

    audit("").fine("Attested: at " + WITNESSED, "Warning: ", "give --history and --max-delay");
    assertThat(audit("--max-delay 1m").prints(1, "MISDATED at record early").out())
        .doesNotContain("recover");
    audit("--max-delay 1m --dated-from 1")
        .fine("Dated: 1 record judged, 1 passed over, 1 not yet covered.");
    trail("verify --checkpoint {} --policy {}", history, policy).fine("Anchored: 2 of 3");
    piped(
            "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"audit_verify_trail\"}}\n",
            "mcp --policy {} --history {} --max-delay 1m",
            policy,
            history)
        .fine("MISDATED", WITNESSED);
  }

  @Test
  void withNoQuorumTheAnchorMovesAndTheHistoryDoesNot() throws IOException {
    importVectors();
    String reachable = Files.readString(policy);
    write("policy", reachable.replace(" " + witness.url(), ""));

    assertThat(attest("").prints(3, "Signed 7").err()).contains("nothing from w", "no quorum");
    assertThat(anchor).hasSameBinaryContentAs(CHECKPOINT_7);
    assertThat(history).doesNotExist();

    write("policy", reachable);
    attest("").fine("Attested 7 records");
  }

  @Test
  @Timeout(60)
  void continuousSigningReportsADisputeAndGoesOn() throws Exception {
    record("r1", "one history");
    attest("").fine();
    startOver("fork");
    record("r1", "another");
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    CompletableFuture<Runnable> stop = new CompletableFuture<>();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            new Output(said),
            new Messages(said, false),
            environment,
            stop::complete);
    String[] args =
        words(
            "checkpoint --key {} --checkpoint {} --first --every 50ms --policy {} --history {}",
            KEY,
            anchor,
            policy,
            history);
    Future<ExitStatus> status =
        CompletableFuture.supplyAsync(() -> TrailCommand.run(terminal, args));
    try {
      for (String size : List.of("1 record", "2 records")) {
        while (!said.toString(UTF_8).contains("no quorum for the checkpoint of " + size)) {
          assertThat(status).isNotDone();
          Thread.sleep(10);
        }
        record(size.substring(0, 1), "x");
      }
    } finally {
      stop.get().run();
    }

    assertThat(status.get()).isEqualTo(ExitStatus.FINE);
    assertThat(said.toString(UTF_8))
        .contains("witness w: it holds another history", "Signed 2 records");
  }

  @Test
  void aStampDatesTheTrailAndGoesWithAProof() throws IOException {
    try (LocalAuthority authority = LocalAuthority.start(folder)) {
      for (String id : List.of("r1", "r2")) {
        record(id, "x");
        sign("--tsa {} --tsa-root {} --history {}", authority.url(), authority.root(), history)
            .fine("Attested");
      }
      String verify = "verify --history {} --public-key {} --tsa-root {} --max-delay 5m";
      trail(verify, history, PUB, authority.root()).fine("2 records judged");
      Path proof = folder.resolve("proof");
      assertThat(
              trail("prove r1 --history {} --public-key {} --out {}", history, PUB, proof)
                  .prints(0)
                  .err())
          .contains(kept(1, ".tsr").toString());

      String line = "verify-proof {} --public-key {} --stamp {} --tsa-root {}";
      trail(line, proof, PUB, kept(1, ".tsr"), authority.root()).fine("Existed by ", " ago)");
      trail(line, proof, PUB, kept(2, ".tsr"), authority.root()).fails(1, "NOT PROVEN", "2.tsr");
      trail(line, proof, PUB, PUB, authority.root()).fails(2, "test-only.pub");
      try (LocalAuthority stranger = LocalAuthority.start(folder)) {
        trail(verify, history, PUB, stranger.root()).fails(1, ".tsr");
        record("r3", "x");
        assertThat(
                sign(
                        "--tsa {} --tsa-root {} --history {}",
                        stranger.url(),
                        authority.root(),
                        history)
                    .prints(3)
                    .err())
            .contains("no time stamp");
      }
    }
  }

  @Test
  void optionsThatDoNotGoTogetherAreRefusedBeforeAnythingIsWritten() throws IOException {
    for (String command : List.of("verify", "mcp")) {
      trail(command + " --policy {}", policy).fails(2, "--checkpoint or --history");
      trail(command + " --history {}", history).fails(2, "--public-key");
      trail(command + " --history {} --public-key {} --max-delay 1h", history, PUB)
          .fails(2, "--policy or --tsa-root");
      trail(command + " --tsa-root {}", PUB).fails(2, "--history");
      trail(command + " --dated-from 0").fails(2, "--max-delay");
      trail(command + " --dated-from=-1 --max-delay 1h").fails(2, "negative");
    }
    assertThat(db).doesNotExist();
    importVectors();
    audit("--task t").fails(2, "--task");
    sign("--policy {}", policy).fails(2, "--history");
    sign("--history {}", history).fails(2, "--policy or --tsa");
    sign("--history {} --tsa {}", history, witness.url()).fails(2, "--tsa-root");
    sign("--history {} --policy {}", policy, policy).fails(2, "not a folder");
    sign("--history {} --policy {}", history, write("bad", "\nwitness\n")).fails(2, "line 2");
    assertThat(anchor).doesNotExist();
    trail("checkpoint --key {} --checkpoint {}", KEY, folder).fails(2, "is a folder");
    trail(
            "recover --from {} --db {} --key {} --checkpoint {} --agent a --reason r",
            db,
            anchor,
            KEY,
            folder)
        .fails(2, "is a folder");
    trail("prove r --history {} --checkpoint {}", history, anchor).fails(2, "either");
    trail("prove r --extends {} --checkpoint {}", anchor, anchor).fails(2, "one of");
    trail("verify-proof {}", EXPORT).fails(2, "--public-key");
    Path noLog = write("no-log", "quorum none\n");
    trail("verify-proof {} --policy {}", EXPORT, noLog).fails(2, "no log line");
    trail("verify --checkpoint {} --policy {}", CHECKPOINT_7, noLog).fails(2, "--public-key");
    trail("verify-proof {} --public-key {} --stamp {}", EXPORT, PUB, PUB).fails(2, "--tsa-root");
  }
}
