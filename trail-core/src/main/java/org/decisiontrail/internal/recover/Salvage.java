package org.decisiontrail.internal.recover;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import org.decisiontrail.DamageException;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.jspecify.annotations.Nullable;

/** A snapshot whose scans go on past rows that cannot be read, as on a corrupt page. */
final class Salvage implements Snapshot {
  private static final int MOST_FAILURES_IN_A_ROW = 10_000;

  private final Snapshot snapshot;
  private @Nullable String damage;

  Salvage(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** Returns the first damage that a scan went past. */
  Optional<String> damage() {
    return Optional.ofNullable(damage);
  }

  @Override
  public OptionalLong size() {
    return snapshot.size();
  }

  @Override
  public void scan(Scan scan, Predicate<Row> visitor) {
    Attempt attempt = new Attempt(visitor, Math.max(scan.first(), 0));
    for (Scan rest = scan;
        attempt.failures < MOST_FAILURES_IN_A_ROW;
        rest = scan.from(++attempt.next)) {
      try {
        snapshot.scan(rest, attempt);
        return;
      } catch (DamageException e) {
        if (attempt.visiting) {
          throw e;
        }
        damage = damage == null ? String.valueOf(e.getMessage()) : damage;
        attempt.failures++;
        if (attempt.next >= Math.min(scan.last(), size().orElse(Long.MAX_VALUE))) {
          return;
        }
      }
    }
  }

  @Override
  public List<String> findDamage() {
    return snapshot.findDamage();
  }

  private static final class Attempt implements Predicate<Row> {
    final Predicate<Row> visitor;
    long next;
    int failures;
    boolean visiting;

    Attempt(Predicate<Row> visitor, long next) {
      this.visitor = visitor;
      this.next = next;
    }

    @Override
    public boolean test(Row row) {
      next = Math.max(next, row.position() + 1);
      failures = 0;
      visiting = true;
      boolean more = visitor.test(row);
      visiting = false;
      return more;
    }
  }
}
