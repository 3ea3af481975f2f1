package org.decisiontrail.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.decisiontrail.testkit.SampleRows.assertSameRows;
import static org.decisiontrail.testkit.SampleRows.hash;
import static org.decisiontrail.testkit.SampleRows.row;
import static org.decisiontrail.testkit.SampleRows.rows;
import static org.decisiontrail.testkit.SampleRows.scan;
import static org.decisiontrail.testkit.SampleRows.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Narrowing;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.TaskSpan;
import org.junit.jupiter.api.Test;

/** Bytes come back as they were given, and scans find exactly what is asked for. */
abstract class ReadPromises extends StoreFixture {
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
  final void aNarrowingLeavesOutNoRowThatItKeeps() {
    append(
        rows(
            Column.TIMESTAMP,
            List.of(
                "2026-04-17T12:00:00.000Z",
                "2026-04-16T23:00:00.000-13:00",
                "2026-04-18T01:00:00.000+13:00",
                "2026-04-17t12:00:00.000z",
                "2026-04-17T12:00Z",
                "2026-04-17T12:00:00Z",
                "+02026-04-17T12:00:00.0Z",
                "2026-04-17T12:00:00.000000001Z")));
    Instant noon = Instant.parse("2026-04-17T12:00:00Z");
    assertVisits(
        Scan.all()
            .narrowed(Narrowing.none().within(Optional.of(noon), Optional.of(noon.plusNanos(2)))),
        0,
        1,
        2,
        3,
        4,
        5,
        6,
        7);
    assertVisits(
        Scan.all()
            .from(6)
            .descending()
            .narrowed(Narrowing.none().within(Optional.of(Instant.MIN), Optional.of(Instant.MAX))),
        7,
        6);
    List<Long> visited =
        SampleRows.positions(read(Scan.all().narrowed(Narrowing.none().at(List.of(5L, 99L, 2L)))));
    assertEquals(List.of(2L, 5L), visited.stream().filter(Set.of(2L, 5L)::contains).toList());
  }

  @Test
  final void taskSpansIfGivenTellLookalikesApart() {
    List<String> twice = new ArrayList<>(LOOKALIKES);
    twice.addAll(LOOKALIKES);
    append(rows(Column.TASK_ID, twice));
    int tasks = LOOKALIKES.size();
    List<TaskSpan> expected =
        IntStream.range(0, tasks).mapToObj(i -> new TaskSpan(i, i + tasks, 2)).toList();
    inRead(
        snapshot ->
            snapshot
                .taskSpans()
                .ifPresent(
                    spans ->
                        assertEquals(
                            expected,
                            spans.stream()
                                .sorted(Comparator.comparingLong(TaskSpan::first))
                                .toList())));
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
}
