package org.decisiontrail.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.decisiontrail.testkit.SampleRows.assertSameRows;
import static org.decisiontrail.testkit.SampleRows.hash;
import static org.decisiontrail.testkit.SampleRows.positions;
import static org.decisiontrail.testkit.SampleRows.rawHash;
import static org.decisiontrail.testkit.SampleRows.row;
import static org.decisiontrail.testkit.SampleRows.rows;
import static org.decisiontrail.testkit.SampleRows.scan;
import static org.decisiontrail.testkit.SampleRows.with;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.decisiontrail.ConflictException;
import org.decisiontrail.SourceKind;
import org.decisiontrail.StorageException;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.TrailStore;
import org.decisiontrail.spi.Transaction;
import org.decisiontrail.spi.TreeNode;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * The promises of {@link TrailStore}, as JUnit tests. Extend it and implement {@link #newStore()}.
 *
 * <p>It sees one store through the SPI alone. Three promises are therefore left to the store's own
 * tests: that a write survives a crash, that the lock holds between processes, and that damage done
 * behind the store's back is reported.
 *
 * <p>An instance runs one test at a time. Later releases may add tests.
 */
@Timeout(120)
public abstract class TrailStoreContract {
  /** Texts that a collation, a cast or a pattern would take for one another. */
  private static final List<String> LOOKALIKES =
      List.of(
          "a",
          "A",
          "a ",
          " a",
          "\u00e1",
          "a\u0301",
          "\uff41",
          "ss",
          "\u00df",
          "1",
          "01",
          "1.0",
          "%",
          "_",
          "?",
          "*",
          "'",
          "\"",
          "\\",
          "a,A",
          "{a}",
          "null",
          "NULL",
          "\ud83d\ude00",
          "\ud83d\ude01");

  private static final List<Column> ID_COLUMNS =
      List.of(Column.ID, Column.TASK_ID, Column.AGENT_ID, Column.SESSION_ID);

  private @Nullable TrailStore store;

  /** For subclasses. */
  protected TrailStoreContract() {}

  /**
   * Returns a new, empty store that owns its commits and serves at least two threads at once. It is
   * called once in each test, after the subclass's {@code @BeforeEach} methods. The suite closes
   * the store, after the subclass's {@code @AfterEach} methods.
   */
  protected abstract TrailStore newStore();

  @AfterEach
  final void closeTheStore() {
    if (store != null) {
      store.close();
      store = null;
    }
  }

  @Test
  final void aNewStoreIsAnEmptyTrail() {
    assertHolds(List.of());
    assertEquals(SourceKind.TRAIL, store().kind());
    assertTrue(store().ownsCommit());
    assertEquals(Optional.empty(), store().read(snapshot -> snapshot.node(8, 0)));
  }

  @Test
  final void workRunsOnceOnTheCallingThreadAndGivesTheResult() {
    List<Thread> threads = new ArrayList<>();
    assertEquals(
        "read", store().read(snapshot -> threads.add(Thread.currentThread()) ? "read" : ""));
    assertEquals("write", store().write(tx -> threads.add(Thread.currentThread()) ? "write" : ""));
    assertEquals(List.of(Thread.currentThread(), Thread.currentThread()), threads);
  }

  @Test
  final void appendsRunOnFromTheHead() {
    append(rows(0, 2));
    append(List.of());
    append(rows(2, 5));
    assertHolds(rows(0, 5));
    assertEquals(List.of(), store().read(Snapshot::findDamage));
  }

  @Test
  final void bytesComeBackAsTheyWereGiven() {
    List<Row> given = new ArrayList<>();
    for (String content :
        List.of(
            "",
            "\0",
            "a\0b\0",
            " padded \t",
            "a\r\nb\rc\n",
            "\ufeffbom",
            "e\u0301\u00e9",
            "\ud83d\ude00\ufffd\uffff",
            "007",
            "1e3",
            "\\x41\\000",
            "'); DROP TABLE t; --")) {
      given.add(row(given.size(), Column.CONTENT, content));
    }
    given.add(row(given.size(), Column.CONTENT, null));
    given.add(row(given.size(), Column.SESSION_ID, "session"));
    given.add(row(given.size(), Column.TIMESTAMP, "2026-04-17T00:00:00Z"));
    given.add(row(given.size(), Column.TIMESTAMP, "2026-04-17T02:00:00.123456789+02:00"));
    append(given);
    assertHolds(given);
  }

  @Test
  final void valuesAtTheirLimitsAreKeptWhole() {
    Row row = row(0, Column.CONTENT, "\u00e9".repeat(Column.CONTENT.maxBytes() / 2));
    for (Column column : ID_COLUMNS) {
      row = with(row, column, "\u00e9".repeat(column.maxBytes() / 2));
    }
    append(List.of(row));
    assertHolds(List.of(row));
  }

  @Test
  final void idsThatOnlyLookAlikeAreDifferentIds() {
    List<Row> given = rows(Column.ID, LOOKALIKES);
    given.forEach(row -> append(List.of(row)));
    assertHolds(given);
  }

  @Test
  final void filtersCompareExactly() {
    List<Row> given = new ArrayList<>();
    for (String value : LOOKALIKES) {
      Row row = row(given.size());
      for (Column column : ID_COLUMNS) {
        row = with(row, column, value);
      }
      given.add(row);
    }
    append(given);
    for (Column column : ID_COLUMNS) {
      for (int i = 0; i < given.size(); i++) {
        assertSameRows(List.of(given.get(i)), read(Scan.all().where(column, LOOKALIKES.get(i))));
      }
      assertSameRows(given, read(Scan.all().where(column, Set.copyOf(LOOKALIKES))));
      for (String absent : List.of("", "a\0", "a%", "' OR ''='")) {
        assertVisits(Scan.all().where(column, absent));
      }
    }
  }

  @Test
  final void aRowMustPassEveryFilter() {
    append(
        List.of(
            row(0),
            row(1, Column.TYPE, "decision"),
            with(row(2, Column.TYPE, "decision"), Column.TASK_ID, "other"),
            with(row(3, Column.TYPE, "decision"), Column.TIMESTAMP, "2027-01-01T00:00:00.000Z")));
    Scan decisions = Scan.all().where(Column.TYPE, "decision");
    assertVisits(decisions, 1, 2, 3);
    assertVisits(decisions.where(Column.TASK_ID, "task").descending(), 3, 1);
    assertVisits(decisions.where(Column.TASK_ID, Set.of("other", "task")).through(2), 1, 2);
    assertVisits(decisions.where(Column.TIMESTAMP, "2027-01-01T00:00:00.000Z"), 3);
    assertVisits(decisions.where(Column.HASH, new String(hash(1), UTF_8)), 1);
    assertVisits(decisions.where(Column.PREV_HASH, new String(hash(1), UTF_8)), 2);
    assertVisits(decisions.where(Column.SESSION_ID, Set.of("", "null")));
  }

  @Test
  final void aFilterTakesAThousandValues() {
    append(rows(0, 12));
    Set<String> ids =
        IntStream.range(9, 1009).mapToObj(i -> "r" + i).collect(Collectors.toUnmodifiableSet());
    assertVisits(Scan.all().where(Column.ID, ids), 9, 10, 11);
  }

  @Test
  final void boundsAreIncludedInBothDirections() {
    append(rows(0, 5));
    assertVisits(Scan.all().descending(), 4, 3, 2, 1, 0);
    assertVisits(Scan.all().from(1).through(3), 1, 2, 3);
    assertVisits(Scan.all().from(1).through(3).descending(), 3, 2, 1);
    assertVisits(Scan.all().from(-7).through(0), 0);
    assertVisits(Scan.all().from(4).through(1L << 40), 4);
    assertVisits(Scan.all().from(3).through(2));
    assertVisits(Scan.all().from(Long.MAX_VALUE));
    assertVisits(Scan.all().through(Long.MIN_VALUE).descending());
  }

  @Test
  final void aScanStopsWhenTheVisitorSaysSo() {
    append(rows(0, 5));
    List<Row> seen = new ArrayList<>();
    inRead(
        snapshot -> {
          snapshot.scan(Scan.all(), row -> seen.add(row) && seen.size() < 2);
          assertSameRows(rows(0, 5), scan(snapshot, Scan.all()));
        });
    assertSameRows(rows(0, 2), seen);
  }

  @Test
  final void aLongScanKeepsItsPlaceWhileTheVisitorStartsOthers() {
    append(rows(0, 3000));
    List<Row> seen = new ArrayList<>();
    inRead(
        snapshot ->
            snapshot.scan(
                Scan.all(),
                row -> {
                  if (row.position() % 1100 == 1) {
                    assertSameRows(rows(0, 3000), scan(snapshot, Scan.all()));
                  }
                  return seen.add(row) && seen.size() <= 3000;
                }));
    assertSameRows(rows(0, 3000), seen);
    Collections.reverse(seen);
    assertSameRows(seen, read(Scan.all().descending()));
  }

  @Test
  final void skippingContentStillTellsWhetherThereIsAny() {
    append(List.of(row(0), row(1, Column.CONTENT, ""), row(2, Column.CONTENT, null)));
    List<Row> seen = read(Scan.all().skippingContent());
    assertSameRows(
        rows(Column.CONTENT, List.of("", "", "")),
        seen.stream().map(row -> with(row, Column.CONTENT, "")).toList());
    assertNotNull(seen.get(0).bytes(Column.CONTENT));
    assertNotNull(seen.get(1).bytes(Column.CONTENT));
    assertNull(seen.get(2).bytes(Column.CONTENT));
  }

  @Test
  final void aTransactionSeesItsOwnWrites() {
    append(rows(0, 1));
    inWrite(
        tx -> {
          tx.append(rows(1, 2));
          tx.append(rows(2, 3));
          tx.erase(new long[] {1});
          assertSees(List.of(row(0), row(1, Column.CONTENT, null), row(2)), tx);
          assertArrayEquals(hash(2), tx.newestHashes(Set.of("task")).get("task"));
        });
  }

  @Test
  final void theNewestHashIsThatOfTheTasksHighestPosition() {
    append(rows(Column.TASK_ID, LOOKALIKES));
    int last = LOOKALIKES.size();
    append(
        List.of(
            with(row(last, Column.TASK_ID, "a"), Column.TIMESTAMP, "1999-01-01T00:00:00.000Z")));
    Set<String> asked = new HashSet<>(LOOKALIKES);
    IntStream.range(0, 1100).forEach(i -> asked.add("absent " + i));
    Map<String, byte[]> hashes = store().write(tx -> tx.newestHashes(asked));
    assertEquals(Set.copyOf(LOOKALIKES), hashes.keySet());
    for (int i = 0; i < last; i++) {
      assertArrayEquals(hash(i == 0 ? last : i), hashes.get(LOOKALIKES.get(i)), LOOKALIKES.get(i));
    }
    assertEquals(Map.of(), store().write(tx -> tx.newestHashes(Set.of())));
  }

  @Test
  final void aTakenIdIsAConflictAndNoneOfItsBatchIsWritten() {
    append(rows(0, 2));
    assertThrows(ConflictException.class, () -> append(List.of(row(2), row(3, Column.ID, "r0"))));
    assertThrows(ConflictException.class, () -> append(List.of(row(2), row(3, Column.ID, "r2"))));
    append(rows(2, 4));
    assertHolds(rows(0, 4));
  }

  @Test
  final void whenWorkThrowsNothingIsWritten() {
    append(rows(0, 2));
    Consumer<Transaction> changes =
        tx -> {
          tx.append(rows(2, 4));
          tx.erase(new long[] {0});
          tx.saveNodes(List.of(new TreeNode(8, 0, rawHash(1))));
        };
    assertPassesOn(failure -> inWrite(changes.andThen(tx -> failure.run())));
    assertHolds(rows(0, 2));
    assertEquals(Optional.empty(), store().read(snapshot -> snapshot.node(8, 0)));
    assertArrayEquals(hash(1), store().write(tx -> tx.newestHashes(Set.of("task"))).get("task"));
    await(start(() -> append(rows(2, 4))));
    assertHolds(rows(0, 4));
  }

  @Test
  final void whatAReaderThrowsIsPassedOn() {
    append(rows(0, 2));
    assertPassesOn(
        failure ->
            inRead(
                snapshot ->
                    snapshot.scan(
                        Scan.all(),
                        row -> {
                          failure.run();
                          return true;
                        })));
    append(rows(2, 3));
    assertHolds(rows(0, 3));
  }

  @Test
  final void erasingChangesNothingButThatContent() {
    append(rows(0, 4));
    inWrite(tx -> tx.erase(new long[] {}));
    inWrite(tx -> tx.erase(new long[] {1, 3}));
    inWrite(tx -> tx.erase(new long[] {1}));
    assertNotNull(store().purgeErased());
    assertHolds(
        List.of(row(0), row(1, Column.CONTENT, null), row(2), row(3, Column.CONTENT, null)));
  }

  @Test
  final void aCachedNodeIsTheLastOneSavedOrAbsent() {
    append(rows(0, 512));
    inWrite(
        tx ->
            tx.saveNodes(List.of(new TreeNode(8, 0, rawHash(1)), new TreeNode(8, 1, rawHash(2)))));
    List<TreeNode> newest = List.of(new TreeNode(8, 0, rawHash(3)), new TreeNode(9, 0, rawHash(4)));
    inWrite(tx -> tx.saveNodes(newest));
    for (TreeNode saved : List.of(newest.get(0), newest.get(1), new TreeNode(8, 1, rawHash(2)))) {
      TreeNode found =
          store().read(snapshot -> snapshot.node(saved.level(), saved.index())).orElse(saved);
      assertEquals(saved.level(), found.level());
      assertEquals(saved.index(), found.index());
      assertArrayEquals(saved.hash(), found.hash());
    }
    assertEquals(Optional.empty(), store().read(snapshot -> snapshot.node(9, 1)));
    assertHolds(rows(0, 512));
  }

  @Test
  final void aSnapshotNeitherChangesNorHoldsUpAWriter() {
    append(rows(0, 2));
    inRead(
        snapshot -> {
          assertEquals(OptionalLong.of(2), snapshot.size());
          await(start(() -> append(rows(2, 3))));
          await(start(() -> inWrite(tx -> tx.erase(new long[] {0}))));
          assertSees(rows(0, 2), snapshot);
        });
    assertHolds(List.of(row(0, Column.CONTENT, null), row(1), row(2)));
  }

  @Test
  final void aReaderNeitherWaitsForAWriterNorSeesItsUnfinishedWork() {
    append(rows(0, 2));
    inWrite(
        tx -> {
          tx.append(rows(2, 3));
          tx.erase(new long[] {0});
          await(start(() -> assertHolds(rows(0, 2))));
        });
  }

  @Test
  final void aWriterWaitsForTheLockAndThenSeesTheWriteBeforeIt() {
    Future<?> second =
        store()
            .write(
                tx -> {
                  Future<?> waiter = start(this::appendLinked);
                  assertThrows(
                      TimeoutException.class,
                      () -> waiter.get(250, TimeUnit.MILLISECONDS),
                      "a second write ended while the first held the lock");
                  tx.append(rows(0, 1));
                  return waiter;
                });
    await(second);
    assertHolds(rows(0, 2));
  }

  @Test
  final void concurrentWritersNeverForkAChain() {
    append(rows(0, 1));
    IntStream.range(0, 8)
        .mapToObj(thread -> start(() -> IntStream.range(0, 10).forEach(i -> appendLinked())))
        .toList()
        .forEach(TrailStoreContract::await);
    assertHolds(rows(0, 81));
  }

  @Test
  final void aClosedStoreRefusesWorkAndCanBeClosedAgain() {
    store().close();
    store().close();
    assertThrows(StorageException.class, () -> read(Scan.all()));
    assertFalse(assertThrows(StorageException.class, () -> append(rows(0, 1))).isOutcomeUnknown());
  }

  /** A wrapper is tested around a store that commits, so only its class can show this fault. */
  @Test
  final void aStoreThatWrapsAnotherPassesOnWhetherItOwnsItsCommits() throws NoSuchMethodException {
    Class<?> type = store().getClass();
    boolean wraps =
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
            .flatMap(each -> Stream.of(each.getDeclaredFields()))
            .anyMatch(field -> TrailStore.class.isAssignableFrom(field.getType()));
    assertFalse(
        wraps && type.getMethod("ownsCommit").getDeclaringClass() == TrailStore.class,
        type.getName()
            + " holds another store but keeps the default of ownsCommit(), so around a joined store"
            + " uncommitted records would be signed; extend ForwardingStore");
  }

  private synchronized TrailStore store() {
    if (store == null) {
      store = newStore();
    }
    return store;
  }

  private void inRead(Consumer<Snapshot> work) {
    store().read(snapshot -> done(work, snapshot));
  }

  private void inWrite(Consumer<Transaction> work) {
    store().write(tx -> done(work, tx));
  }

  private static <T> boolean done(Consumer<T> work, T view) {
    work.accept(view);
    return true;
  }

  private void append(List<Row> rows) {
    inWrite(tx -> tx.append(rows));
  }

  /** Appends as the library does: at the head, and linked to the newest hash that it is told. */
  private void appendLinked() {
    inWrite(
        tx -> {
          long head = tx.size().orElseThrow();
          byte[] newest = tx.newestHashes(Set.of("task")).getOrDefault("task", hash(-1));
          tx.append(List.of(row(head).toBuilder().set(Column.PREV_HASH, newest).build()));
        });
  }

  private List<Row> read(Scan scan) {
    return store().read(snapshot -> scan(snapshot, scan));
  }

  private void assertVisits(Scan scan, long... positions) {
    assertEquals(LongStream.of(positions).boxed().toList(), positions(read(scan)));
  }

  private void assertHolds(List<Row> rows) {
    inRead(snapshot -> assertSees(rows, snapshot));
  }

  private static void assertSees(List<Row> rows, Snapshot snapshot) {
    assertSameRows(rows, scan(snapshot, Scan.all()));
    assertEquals(OptionalLong.of(rows.size()), snapshot.size(), "the head");
  }

  /** Gives the call an exception to throw, and then an error, and expects each back unwrapped. */
  private static void assertPassesOn(Consumer<Runnable> call) {
    RuntimeException exception = new IllegalStateException("thrown by the test");
    Error error = new LinkageError("thrown by the test");
    Map<Throwable, Runnable> failures = new LinkedHashMap<>();
    failures.put(
        exception,
        () -> {
          throw exception;
        });
    failures.put(
        error,
        () -> {
          throw error;
        });
    failures.forEach(
        (expected, failure) ->
            assertSame(expected, assertThrows(expected.getClass(), () -> call.accept(failure))));
  }

  private static Future<?> start(Runnable work) {
    FutureTask<Boolean> task = new FutureTask<>(work, true);
    Thread thread = new Thread(task, "store-contract");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private static void await(Future<?> work) {
    try {
      work.get(60, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      throw new AssertionError("the work of another thread failed, or was held up", e);
    }
  }
}
