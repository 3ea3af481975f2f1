package org.decisiontrail.jdbc.faults;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import org.decisiontrail.jdbc.PostgresStore;
import org.decisiontrail.jdbc.SqliteStore;
import org.decisiontrail.spi.ForwardingStore;
import org.decisiontrail.spi.TrailStore;

/** Opens a store from a text that can be handed to another process. */
final class Stores {
  private Stores() {}

  /** Takes a file's path, or a PostgreSQL URL, whose pool is then closed with the store. */
  static TrailStore open(String location) {
    if (!location.startsWith("jdbc:")) {
      return SqliteStore.openOrCreate(Path.of(location));
    }
    HikariDataSource pool = pool(location);
    TrailStore store = PostgresStore.openOrCreate(pool);
    return new ForwardingStore(store) {
      @Override
      public void close() {
        store.close();
        pool.close();
      }
    };
  }

  /** One connection is all that a trail's appends need. */
  static HikariDataSource pool(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(1);
    return pool;
  }
}
