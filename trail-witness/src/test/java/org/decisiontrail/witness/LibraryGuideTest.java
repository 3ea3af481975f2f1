package org.decisiontrail.witness;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.decisiontrail.Dating;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.AttestationRound;
import org.decisiontrail.core.Attester;
import org.decisiontrail.core.History;
import org.decisiontrail.core.InMemoryStore;
import org.decisiontrail.core.Policy;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.core.VerifyOptions;
import org.decisiontrail.core.WitnessPrivateKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code of the section on witnesses in docs/library.md. */
class LibraryGuideTest {
  @Test
  void theGuideWorks(@TempDir Path folder) throws Exception {
    TrailPrivateKey key = TrailPrivateKey.generate("example.com/payments");
    TrustedKeys keys = TrustedKeys.of(key.publicKey());
    WitnessPrivateKey witness = WitnessPrivateKey.generate("witness.example.com");
    Anchor anchor = Anchor.file(folder.resolve("anchor"));
    try (Trail trail = Trail.on(InMemoryStore.create());
        WitnessServer server =
            WitnessServer.builder(witness, keys, folder.resolve("state")).start()) {
      trail.task("refund-7").agent("approver").decision("Approved.");
      trail.log().firstCheckpoint(key, anchor);
      Policy policy =
          Policy.parse("witness w " + witness.publicText() + " " + server.url() + "\nquorum w");

      History history = History.folder(folder.resolve("history"));
      Attester attester = Attester.builder(history).policy(policy, HttpWitness::of).build();
      AttestationRound round = trail.log().attest(attester, anchor, keys);

      VerifyOptions witnessed =
          VerifyOptions.builder()
              .history(history, keys)
              .policy(policy)
              .maxDelay(Duration.ofHours(1))
              .build();

      assertThat(round.attestation().orElseThrow().witnesses()).containsOnlyKeys("w");
      assertThat(trail.verify(witnessed).dating()).contains(Dating.of(1, 0, 0));
    }
  }
}
