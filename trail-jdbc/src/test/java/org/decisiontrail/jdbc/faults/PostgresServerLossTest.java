package org.decisiontrail.jdbc.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.faults.Outcome.Kind;
import org.decisiontrail.jdbc.testing.PostgresServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The server dies under an application that goes on, with the same trail and the same pool. */
@Tag("slow")
class PostgresServerLossTest {
  /** Left to these settings, a commit would stay in the server's memory for seconds. */
  private static final String[] CARELESS = {"synchronous_commit = off", "wal_writer_delay = 10s"};

  private static final String WAITS_FOR_STANDBY =
      " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

  private final Tally tally = new Tally();
  private final Random random = new Random(1);

  @Test
  void aCrashLosesNothingEvenWithSynchronousCommitOff() throws Exception {
    try (PostgresServer server = PostgresServer.start(CARELESS)) {
      for (int round = 0; round < Tally.rounds(1, 20); round++) {
        Ledger ledger = new Ledger();
        try (Trail trail = Trail.on(Stores.open(server.newSchemaUrl()))) {
          try (Load load = new Load(trail, ledger, 8)) {
            load.awaitMore(random.nextInt(100));
            server.crash();
            server.restart();
            load.awaitMore(20);
          }
          ledger.settle(trail, tally);
          tally.add("crashes");
        }
      }
    }
    tally.print("PostgreSQL crash");
  }

  /** Each promoted standby is the next round's primary. */
  @Test
  void promotingASynchronousStandbyLosesNothing() throws Exception {
    PostgresServer primary = PostgresServer.start(CARELESS);
    try {
      for (int round = 0; round < Tally.rounds(2, 20); round++) {
        try (PostgresServer old = primary) {
          primary = old.standby(true);
          failOver(old, primary, round % 2 == 1);
        }
      }
    } finally {
      primary.close();
    }
    tally.print("PostgreSQL promotion");
  }

  private void failOver(PostgresServer primary, PostgresServer standby, boolean standbyIsBehind)
      throws Exception {
    String either =
        "jdbc:postgresql://127.0.0.1:"
            + primary.port()
            + ",127.0.0.1:"
            + standby.port()
            + "/postgres"
            + "?user=postgres&targetServerType=primary&hostRecheckSeconds=0&currentSchema="
            + primary.newSchema();
    Ledger ledger = new Ledger();
    try (Trail trail = Trail.on(Stores.open(either))) {
      if (standbyIsBehind) {
        ledger.appendOrFail(trail);
        standby.crash();
        Batch batch = ledger.next();
        assertThat(appendAndCancelTheWait(primary, trail, ledger, batch)).isEqualTo(Kind.UNKNOWN);
        assertThat(trail.get(batch.ids().get(0))).as("on the primary alone").isPresent();
        assertThat(appendAndCancelTheWait(primary, trail, ledger, batch))
            .as("a retry, which finds the record there")
            .isEqualTo(Kind.UNKNOWN);
      }
      try (Load load = standbyIsBehind ? null : new Load(trail, ledger, 8)) {
        LockSupport.parkNanos(random.nextInt(50_000_000));
        primary.crash();
        if (standbyIsBehind) {
          standby.restart();
        }
        standby.promote();
        Background.until(
            "the pool has failed over", () -> ledger.append(trail, ledger.next()).isAcknowledged());
      }
      ledger.settle(trail, tally);
      tally.add(
          standbyIsBehind ? "promotions of a standby that was behind" : "promotions under load");
    }
  }

  /** The server reports such a commit as done, with only a warning that no standby has it. */
  private static Kind appendAndCancelTheWait(
      PostgresServer primary, Trail trail, Ledger ledger, Batch batch) throws Exception {
    Future<Outcome> append = Background.start(() -> ledger.append(trail, batch));
    primary.await("SELECT count(*) > 0" + WAITS_FOR_STANDBY);
    primary.execute("SELECT pg_cancel_backend(pid)" + WAITS_FOR_STANDBY);
    return Background.await(append).kind();
  }
}
