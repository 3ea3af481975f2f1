package org.decisiontrail.cli;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtType;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.SqliteStore;
import org.junit.jupiter.api.BeforeEach;

/** A trail with a key, an anchor, a policy and a history, which each test may point elsewhere. */
abstract class WitnessedFixture extends CommandFixture {
  Path key = KEY;
  Path publicKey = PUB;
  Path anchor;
  Path history;
  Path policy;

  @BeforeEach
  void nameTheFiles() {
    anchor = folder.resolve("anchor");
    history = folder.resolve("history");
    policy = folder.resolve("policy");
  }

  /** Goes on with an empty trail, anchor and history, under the same key. */
  void startOver(String name) {
    db = folder.resolve(name + ".db");
    environment.put("TRAIL_DB", db.toString());
    anchor = folder.resolve(name + ".anchor");
    history = folder.resolve(name + ".history");
  }

  /** Writes a policy that has the trail's key, these lines, and a quorum of the labels. */
  void policy(String quorum, String... witnessLines) throws IOException {
    Files.writeString(
        policy,
        "log "
            + Files.readString(publicKey)
            + String.join("\n", witnessLines)
            + "\ngroup g "
            + quorum
            + "\nquorum g\n");
  }

  Run sign(String options, Object... values) {
    String first = Files.exists(anchor) ? "" : "--first ";
    return trail(
        "checkpoint --key {} --checkpoint {} " + first + options,
        Lists.asList(key, anchor, values).toArray());
  }

  Run attest(String options) {
    return sign("--policy {} --history {} " + options, policy, history);
  }

  Run audit(String options) {
    return trail("verify --policy {} --history {} " + options, policy, history);
  }

  Path kept(int size, String ending) {
    return history.resolve(Strings.padStart(Integer.toString(size), 20, '0') + ending);
  }

  void recordAt(Instant time, String id) {
    try (Trail trail =
        Trail.builder(SqliteStore.openOrCreate(db))
            .clock(Clock.fixed(time, ZoneOffset.UTC))
            .build()) {
      trail.append(
          Thought.builder()
              .id(id)
              .type(ThoughtType.PLAN)
              .taskId("t")
              .agentId("a")
              .content("x")
              .build());
    }
  }
}
