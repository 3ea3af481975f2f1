package org.decisiontrail.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.decisiontrail.testing.Fixtures.KEY;
import static org.decisiontrail.testing.Fixtures.OTHER_KEY;
import static org.decisiontrail.testing.Fixtures.erasure;
import static org.decisiontrail.testing.Fixtures.thought;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.decisiontrail.DamageException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.RecoveryChange;
import org.decisiontrail.RecoveryChange.Kind;
import org.decisiontrail.TrailReport;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.testing.EditableStore;
import org.decisiontrail.testing.MemoryAnchor;

/** An honest history, random damage to it, and what every recovery must then give. */
class RecoveryModelTest {
  private EditableStore damaged = new EditableStore();
  private final MemoryAnchor anchor = new MemoryAnchor();
  private final List<Checkpoint> checkpoints = new ArrayList<>();
  private final List<EditableStore> backups = new ArrayList<>();

  /** Each honest record as it was written. */
  private final Map<String, Row> written = new LinkedHashMap<>();

  /** The note that erased each record. */
  private final Map<String, Row> erasedBy = new HashMap<>();

  private Random random;
  private EditableStore signedState;

  @Property(seed = "14", tries = 1500, shrinking = ShrinkingMode.OFF)
  @Tag("long")
  void soDoManyMore(@ForAll long seed, @ForAll @IntRange(max = 1_000_000) int salt) {
    aRecoveryRefusesOrKeepsEveryHonestRecordAndHidesNothing(seed, salt);
  }

  @Property(seed = "13", tries = 120, shrinking = ShrinkingMode.OFF)
  void aRecoveryRefusesOrKeepsEveryHonestRecordAndHidesNothing(
      @ForAll long seed, @ForAll @IntRange(max = 1_000_000) int salt) {
    RecoveryModelTest model = new RecoveryModelTest();
    model.random = new Random(seed * 31 + salt);
    boolean recovered = model.run();
    Statistics.label("recovered")
        .collect(recovered)
        .coverage(
            seen -> {
              seen.check(true).percentage(share -> share > 50);
              seen.check(false).percentage(share -> share > 5);
            });
  }

  private boolean run() {
    work(6);
    checkpoints.add(Trail.on(damaged).log().firstCheckpoint(KEY, anchor));
    work(4);
    checkpoints.add(Trail.on(damaged).log().checkpoint(KEY, anchor));
    signedState = damaged.copy();
    work(7);
    if (!backups.isEmpty() && random.nextInt(4) == 0) {
      damaged = pick(backups).copy();
      work(5);
    }
    for (int times = random.nextInt(4); times > 0; times--) {
      damage();
    }
    List<EditableStore> copies = backups.stream().filter(backup -> random.nextInt(3) == 0).toList();
    Recovery.Builder order =
        Recovery.builder(damaged).agentId("ops").reason("drill").keepDisplaced(true);
    copies.forEach(order::copy);
    List<EditableStore> sources = Stream.concat(copies.stream(), Stream.of(damaged)).toList();
    EditableStore target = new EditableStore();
    Optional<String> before = anchor.load();
    try {
      RecoveryPlan preview = order.build().preview(KEY, anchor);
      keepOutWhatLostItsNote(preview, order, sources);
      checkpoints.add(
          Trail.on(target).recover(order.build(), KEY, anchor).checkpoint().orElseThrow());
    } catch (DamageException | InvalidInputException refusal) {
      boolean unrelated = refusal.getMessage().contains("shares no record");
      assertThat(unrelated || sources.stream().noneMatch(this::hasTheSignedPart))
          .as("refused: %s", refusal)
          .isTrue();
      assertThat(target.rows).isEmpty();
      assertThat(anchor.load()).isEqualTo(before);
      return false;
    }
    check(target, sources);
    return true;
  }

  /** Does as the operator is told to, which must never be needed where a note is whole. */
  private void keepOutWhatLostItsNote(
      RecoveryPlan preview, Recovery.Builder order, List<EditableStore> sources) {
    for (RecoveryChange change : preview.changes(Kind.REFILLED)) {
      String id = change.recordId().orElseThrow();
      if (erasedBy.containsKey(id)) {
        assertThat(sources).noneMatch(source -> hasErasureOf(id, source));
        order.keepErased(id);
      }
    }
  }

  private void check(EditableStore target, List<EditableStore> sources) {
    VerifyOptions.Builder options = VerifyOptions.builder().deep(true);
    checkpoints.forEach(options::checkpoint);
    TrailReport report = Trail.on(target).verify(options.build());
    assertThat(report.findings()).isEmpty();
    assertThat(report.anchoredRecords()).isEqualTo(target.rows.size());
    assertThat(report.incidentCount()).isEqualTo(1);
    assertThat(target.rows.values()).extracting(RecoveryModelTest::id).doesNotHaveDuplicates();
    Map<String, Row> result = Maps.uniqueIndex(target.rows.values(), RecoveryModelTest::id);

    written.forEach(
        (id, honest) -> {
          if (sources.stream()
              .anyMatch(source -> has(source, honest) || has(source, emptied(honest)))) {
            assertThat(result).containsKey(id);
            assertThat(result.get(id).bytes(Column.TIMESTAMP))
                .isEqualTo(honest.bytes(Column.TIMESTAMP));
          }
          byte[] content = result.containsKey(id) ? result.get(id).bytes(Column.CONTENT) : null;
          if (!erasedBy.containsKey(id)
              && sources.stream().anyMatch(source -> has(source, honest))) {
            assertThat(content).as(id).isEqualTo(honest.bytes(Column.CONTENT));
          }
          if (erasedBy.containsKey(id)
              && sources.stream()
                  .anyMatch(source -> hasErasureOf(id, source) || has(source, emptied(honest)))) {
            assertThat(content).as("erased %s", id).isNull();
          }
        });

    String incident = target.get(target.rows.lastKey(), Column.CONTENT);
    String changes = incident.replaceFirst("\"findings\":\\[.*?]", "");
    Stream.concat(
            damaged.rows.values().stream().filter(row -> !has(target, row)),
            target.rows.values().stream()
                .filter(row -> !has(damaged, row) && written.containsKey(id(row))))
        .filter(row -> row.bytes(Column.ID) != null)
        .forEach(row -> assertThat(changes).contains("\"record_id\":\"" + id(row) + '"'));
    assertThat(incident).doesNotContain("secret");
  }

  private void work(int steps) {
    for (int step = 0; step < steps; step++) {
      String id = "r" + written.size();
      Trail.on(damaged).append(thought("t" + random.nextInt(3), "secret " + id).id(id).build());
      written.put(id, damaged.rows.lastEntry().getValue());
      Row victim = pick(damaged.rows.values());
      if (random.nextInt(6) == 0
          && written.containsKey(id(victim))
          && !erasedBy.containsKey(id(victim))) {
        Trail.on(damaged).erase(erasure().id(id(victim)).build(), KEY);
        erasedBy.put(id(victim), damaged.rows.lastEntry().getValue());
      }
      if (random.nextInt(4) == 0) {
        backups.add(damaged.copy());
      }
    }
  }

  private void damage() {
    EditableStore store = damaged;
    if (store.rows.isEmpty()) {
      return;
    }
    long at = pick(store.rows.keySet());
    Row row = store.rows.get(at);
    switch (random.nextInt(8)) {
      case 0, 1 ->
          store.set(
              at,
              pick(List.of(Column.values())),
              random.nextInt(4) == 0 ? null : "edited" + random.nextInt());
      case 2 -> store.rows.remove(at);
      case 3 -> {
        long other = pick(store.rows.keySet());
        store.put(at, store.rows.get(other));
        store.put(other, row);
      }
      case 4 -> {
        EditableStore elsewhere = new EditableStore();
        Trail.on(elsewhere).append(thought("t0", "planted").build());
        store.put(pick(List.of(-1L, at, store.rows.lastKey() + 1)), elsewhere.rows.get(0L));
      }
      case 5 ->
          store
              .rows
              .values()
              .removeIf(each -> "trail:erasures".equals(Rows.text(each, Column.TASK_ID)));
      case 6 -> {
        if (written.containsKey(id(row)) && Trail.on(store).verify().valid()) {
          Trail.on(store).erase(erasure().id(id(row)).build(), OTHER_KEY);
        }
      }
      default ->
          store.head =
              random.nextBoolean() ? OptionalLong.empty() : OptionalLong.of(Math.max(at, 0));
    }
  }

  private boolean hasTheSignedPart(EditableStore source) {
    return signedState.rows.values().stream()
        .allMatch(
            signed ->
                source.rows.containsKey(signed.position())
                    && same(source.rows.get(signed.position()), signed));
  }

  private boolean hasErasureOf(String id, EditableStore source) {
    Row there = source.rows.get(written.get(id).position());
    return has(source, erasedBy.get(id))
        && there != null
        && same(emptied(there), emptied(written.get(id)));
  }

  private static boolean has(EditableStore store, Row row) {
    return store.rows.values().stream().anyMatch(each -> same(each, row));
  }

  private static boolean same(Row one, Row other) {
    return Stream.of(Column.values())
        .allMatch(column -> Arrays.equals(one.bytes(column), other.bytes(column)));
  }

  private static Row emptied(Row row) {
    return row.toBuilder().set(Column.CONTENT, null).build();
  }

  private static String id(Row row) {
    return Rows.requiredText(row, Column.ID);
  }

  private <T> T pick(Collection<T> from) {
    return List.copyOf(from).get(random.nextInt(from.size()));
  }
}
