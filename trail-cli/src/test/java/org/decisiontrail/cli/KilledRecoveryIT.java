package org.decisiontrail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KilledRecoveryIT extends CommandFixture {
  /** Each sync is a moment at which something has just become, or is about to become, durable. */
  @Test
  void aKillAtAnySyncLeavesNoTrailOrOneThatACheckpointCompletes() throws Exception {
    Shell.requirePrograms("strace");
    Shell shell = new Shell(folder);
    importVectors();
    sql("UPDATE thought_records SET content = 'edited' WHERE seq = 2");
    Set<String> outcomes = new HashSet<>();

    for (int sync = 1, status = -1; status != 0; sync++) {
      Path fresh = folder.resolve("new" + sync + ".db");
      Path anchor = Files.copy(CHECKPOINT_4, folder.resolve("anchor" + sync));
      status =
          shell
              .run(
                  ("strace -f -o /dev/null -e trace=fsync,fdatasync -e inject=fsync,fdatasync:signal=KILL:when=%d"
                          + " trail recover --from %s --db %s --key %s --checkpoint %s --agent ops --reason drill --yes")
                      .formatted(sync, db, fresh, KEY, anchor))
              .status();
      assertThat(status).isIn(0, 137);
      if (trail("verify --db {}", fresh).status() == 3) {
        outcomes.add("no trail");
        assertThat(anchor).hasSameTextualContentAs(CHECKPOINT_4);
      } else {
        outcomes.add(status == 0 ? "done" : "killed after its commit");
        trail("checkpoint --db {} --key {} --checkpoint {}", fresh, KEY, anchor)
            .fine("Signed 10 records");
        trail("verify --deep --db {} --checkpoint {} --public-key {}", fresh, anchor, PUB)
            .fine("1 incident");
      }
    }

    assertThat(outcomes).hasSize(3);
  }
}
