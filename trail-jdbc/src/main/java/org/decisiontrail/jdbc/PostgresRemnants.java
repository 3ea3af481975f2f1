package org.decisiontrail.jdbc;

import java.util.Optional;

/** Where PostgreSQL may still keep erased content. */
final class PostgresRemnants {
  private PostgresRemnants() {}

  static Optional<String> find(PostgresTransactions transactions, PostgresSchema schema) {
    return Optional.of(
        "PostgreSQL keeps erased content in dead rows until the table is rewritten (VACUUM FULL "
            + schema.records()
            + "), and in its write-ahead log, archives and backups until"
            + " those are replaced");
  }
}
