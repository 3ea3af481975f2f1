package org.decisiontrail.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import org.decisiontrail.jdbc.sql.Session;
import org.decisiontrail.jdbc.testing.PgBouncer;
import org.decisiontrail.jdbc.testing.PostgresServer;
import org.decisiontrail.spi.TrailStore;
import org.decisiontrail.testkit.TrailStoreContract;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;

/** The driver has its default settings. */
@Tag("slow")
class PgBouncerContractTest extends TrailStoreContract {
  private static HikariDataSource pool;

  @Override
  protected TrailStore newStore() {
    if (pool == null) {
      pool = Pools.of(PgBouncer.shared().url(), 8);
    }
    return PostgresStore.builder(pool).schema(PostgresServer.shared().newSchema()).openOrCreate();
  }

  @AfterAll
  static void closePool() {
    Session.closeQuietly(pool);
    pool = null;
  }
}
