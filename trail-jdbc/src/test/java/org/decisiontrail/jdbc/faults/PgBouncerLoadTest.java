package org.decisiontrail.jdbc.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.jdbc.PostgresStore;
import org.decisiontrail.jdbc.testing.PgBouncer;
import org.decisiontrail.jdbc.testing.PostgresServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two JVMs append behind a pooler, beside a verifier and a signer, while connections are renewed.
 */
class PgBouncerLoadTest {
  private static final int THREADS = 16;

  @TempDir Path folder;

  @Test
  @Tag("slow")
  void nothingFailsAndEveryAcknowledgedIdIsStoredOnce() throws Exception {
    run(3);
  }

  @Test
  @Tag("long")
  void theSameHoldsForAMinute() throws Exception {
    run(60);
  }

  private void run(int seconds) throws Exception {
    String url = PgBouncer.shared().url() + "&currentSchema=" + PostgresServer.shared().newSchema();
    Ledger ledger = new Ledger();
    Tally tally = new Tally();
    TrailPrivateKey key = TrailPrivateKey.generate("example.com/load");
    Anchor anchor = Anchor.file(folder.resolve("checkpoint.txt"));
    try (HikariDataSource pool = renewedPool(url);
        Trail trail = Trail.on(PostgresStore.openOrCreate(pool));
        Child one = new Child(Child.java(folder, Appenders.class, url, "one"), ledger);
        Child two = new Child(Child.java(folder, Appenders.class, url, "two"), ledger)) {
      one.await("ACKNOWLEDGED");
      two.await("ACKNOWLEDGED");
      trail.log().firstCheckpoint(key, anchor);
      long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
      Future<Integer> verified = repeat(end, () -> assertThat(trail.verify().findings()).isEmpty());
      Future<Integer> signed = repeat(end, () -> trail.log().checkpoint(key, anchor));
      System.out.println(
          "Verifications: "
              + Background.await(verified)
              + ", checkpoints: "
              + Background.await(signed));
      one.expectExit(0);
      two.expectExit(0);

      assertThat(Stream.concat(one.lines().stream(), two.lines().stream()))
          .filteredOn(line -> line.contains("|") && !line.startsWith("ACKNOWLEDGED"))
          .isEmpty();
      ledger.settle(trail, tally);
      assertThat(trail.verify(trail.log().checkpoint(key, anchor)).findings()).isEmpty();
    }
    tally.print("PostgreSQL behind PgBouncer, " + seconds + " s of load");
  }

  private static Future<Integer> repeat(long end, Runnable work) {
    return Background.start(
        () -> {
          int times = 0;
          do {
            work.run();
            times++;
            Thread.sleep(100);
          } while (System.nanoTime() - end < 0);
          return times;
        });
  }

  private static HikariDataSource renewedPool(String url) throws SQLException {
    HikariDataSource pool = Stores.pool(url);
    pool.setMaximumPoolSize(4);
    pool.getConnection().close();
    Background.thread(
        () -> {
          while (!pool.isClosed()) {
            pool.getHikariPoolMXBean().softEvictConnections();
            LockSupport.parkNanos(250_000_000);
          }
        });
    return pool;
  }

  /** Takes a URL and a name, and appends until its input ends. */
  static final class Appenders {
    private static volatile boolean stopped;

    private Appenders() {}

    public static void main(String[] args) throws Exception {
      try (HikariDataSource pool = renewedPool(args[0]);
          Trail trail = Trail.on(PostgresStore.open(pool))) {
        List<Future<Boolean>> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
          String name = args[1] + "-" + i + "-";
          threads.add(Background.start(() -> append(trail, name)));
        }
        System.in.readAllBytes();
        stopped = true;
        for (Future<Boolean> thread : threads) {
          Background.await(thread);
        }
      }
    }

    private static boolean append(Trail trail, String name) {
      for (int count = 0; !stopped; count++) {
        Batch batch = new Batch(name + count, 1, 100);
        Outcome outcome = Outcome.ofAppend(trail, batch);
        System.out.println(outcome.kind() + "|" + batch.text() + "|" + outcome.detail());
      }
      return true;
    }
  }
}
