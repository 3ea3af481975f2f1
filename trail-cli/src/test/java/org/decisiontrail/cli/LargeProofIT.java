package org.decisiontrail.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtType;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A proof is checked in a heap of three times its size, and so is anything that poses as one. */
@Tag("slow")
class LargeProofIT extends CommandFixture {
  private Run verify(Path proof, Shell shell) throws Exception {
    shell.environment.put("JAVA_OPTS", "-Xmx" + ((3 * Files.size(proof)) >> 20) + "m");
    return shell.run(
        "trail verify-proof %s --public-key %s --json | tail -c 100".formatted(proof, PUB));
  }

  @ParameterizedTest
  @CsvSource({"25000, 10", "40, 1000000"})
  void aTasksProofFits(int records, int length) throws Exception {
    try (Trail trail = Trail.on(SqliteStore.openOrCreate(db))) {
      Thought thought =
          Thought.builder()
              .type(ThoughtType.PLAN)
              .taskId("t")
              .agentId("a")
              .content("€" + "x".repeat(length))
              .build();
      trail.appendAll(Collections.nCopies(records, thought));
    }
    Path anchor = folder.resolve("anchor");
    Path proof = folder.resolve("proof.json");
    trail("checkpoint --first --key {} --checkpoint {}", KEY, anchor).fine();
    trail("prove --task t --key {} --checkpoint {} --out {}", KEY, anchor, proof).fine();

    verify(proof, new Shell(folder)).fine("\"valid\":true");
  }

  @Test
  void millionsOfEmptyValuesAreRefusedAtOnce() throws Exception {
    Path proof =
        write("proof.json", "{\"records\":[{\"path\":[" + "{},".repeat(7_000_000) + "{}]}]}");

    verify(proof, new Shell(folder)).fails(2, "records[0].path[0]");
  }
}
