package org.decisiontrail.jdbc.faults;

import org.decisiontrail.jdbc.testing.PgBouncer;
import org.decisiontrail.jdbc.testing.PostgresServer;
import org.junit.jupiter.api.Tag;

/** The same faults behind a pooler in transaction mode, with the driver's default settings. */
@Tag("slow")
class PgBouncerFaultsTest extends PostgresFaultsTest {
  @Override
  String newLocation() {
    return PgBouncer.shared().url() + "&currentSchema=" + PostgresServer.shared().newSchema();
  }

  @Override
  String storeName() {
    return "PostgreSQL behind PgBouncer";
  }
}
