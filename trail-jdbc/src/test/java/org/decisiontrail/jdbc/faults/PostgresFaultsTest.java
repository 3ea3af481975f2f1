package org.decisiontrail.jdbc.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.PostgresStore;
import org.decisiontrail.jdbc.testing.PostgresServer;
import org.decisiontrail.spi.TrailStore;
import org.junit.jupiter.api.Test;

class PostgresFaultsTest extends AnyStoreFaults {
  @Test
  void anExhaustedPoolWritesNothingAndSaysSo() throws Exception {
    Tally tally = new Tally();
    for (int round = 0; round < Tally.rounds(1, 10); round++) {
      Ledger ledger = new Ledger();
      try (HikariDataSource pool = Stores.pool(newLocation())) {
        pool.setConnectionTimeout(250);
        pool.setInitializationFailTimeout(60_000);
        try (Trail trail = Trail.on(PostgresStore.openOrCreate(pool))) {
          ledger.appendOrFail(trail);
          try (Connection only = pool.getConnection()) {
            Callable<Outcome> append = () -> ledger.append(trail, ledger.next());
            for (Future<Outcome> each :
                Stream.generate(() -> Background.start(append)).limit(8).toList()) {
              assertThat(Background.await(each).kind()).isEqualTo(Outcome.Kind.NOTHING_WRITTEN);
              assertThat(each.get().detail()).contains("pool is exhausted", "joining");
            }
          }
          ledger.settle(trail, tally);
          tally.add("exhausted pools");
        }
      }
    }
    tally.print(storeName() + " exhausted pool");
  }

  @Test
  void aLeaderInterruptedWhileThePoolIsExhaustedFailsAlone() throws Exception {
    try (HikariDataSource pool = Stores.pool(newLocation())) {
      TrailStore store = PostgresStore.openOrCreate(pool);
      assertInterruptedLeadersFailAlone(store, pool.getConnection());
    }
  }

  @Override
  String newLocation() {
    return PostgresServer.shared().newSchemaUrl();
  }

  @Override
  String storeName() {
    return "PostgreSQL";
  }
}
