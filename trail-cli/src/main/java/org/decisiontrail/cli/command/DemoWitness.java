package org.decisiontrail.cli.command;

import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.AttestationRound;
import org.decisiontrail.core.Attester;
import org.decisiontrail.core.History;
import org.decisiontrail.core.Policy;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrustedKeys;
import org.decisiontrail.core.WitnessPrivateKey;
import org.decisiontrail.witness.HttpWitness;
import org.decisiontrail.witness.WitnessServer;
import org.jspecify.annotations.Nullable;

/** The demo's own witness, on loopback. */
final class DemoWitness implements AutoCloseable {
  private static final String QUORUM_LINE = "quorum auditor";

  private final String witnessLine;
  private final Logger log = Logger.getLogger(WitnessServer.class.getName());
  private final @Nullable Level logLevel = log.getLevel();
  private final TrustedKeys keys;
  private final WitnessServer server;
  private final Policy policy;

  DemoWitness(TrustedKeys keys, Path stateFolder) {
    this.keys = keys;
    WitnessPrivateKey key = WitnessPrivateKey.generate("witness.example.com");
    server = WitnessServer.builder(key, keys, stateFolder).start();
    witnessLine = "witness auditor " + key.publicText();
    policy = Policy.parse(witnessLine + ' ' + server.url() + '\n' + QUORUM_LINE);
    log.setLevel(Level.OFF); // The story tells of the refusal itself.
  }

  /** Returns the lines of a policy that asks for this witness. */
  List<String> policyLines() {
    return List.of(witnessLine, QUORUM_LINE);
  }

  /** Asks it to cosign the anchor's checkpoint. */
  AttestationRound ask(Trail trail, Anchor anchor, Path history) {
    Attester attester =
        Attester.builder(History.folder(history)).policy(policy, HttpWitness::of).build();
    return trail.log().attest(attester, anchor, keys);
  }

  @Override
  public void close() {
    server.close();
    log.setLevel(logLevel);
  }
}
