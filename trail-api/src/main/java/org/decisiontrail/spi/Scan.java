package org.decisiontrail.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Which rows to visit, in order of position. Immutable. A row must pass every filter. */
public final class Scan {
  private static final Scan ALL =
      new Scan(Long.MIN_VALUE, Long.MAX_VALUE, Map.of(), false, true, Narrowing.none());

  private final long first;
  private final long last;
  private final Map<Column, Set<String>> filters;
  private final boolean descending;
  private final boolean needsContent;
  private final Narrowing narrowing;

  private Scan(
      long first,
      long last,
      Map<Column, Set<String>> filters,
      boolean descending,
      boolean needsContent,
      Narrowing narrowing) {
    this.first = first;
    this.last = last;
    this.filters = filters;
    this.descending = descending;
    this.needsContent = needsContent;
    this.narrowing = narrowing;
  }

  /** Returns the scan of every row, at whatever position, ascending and with its content. */
  public static Scan all() {
    return ALL;
  }

  /** Returns this scan from a position on, included. */
  public Scan from(long position) {
    return new Scan(position, last, filters, descending, needsContent, narrowing);
  }

  /** Returns this scan up to a position, included. */
  public Scan through(long position) {
    return new Scan(first, position, filters, descending, needsContent, narrowing);
  }

  /** Returns this scan of the rows whose column is exactly this text. */
  public Scan where(Column column, String value) {
    return where(column, Set.of(value));
  }

  /**
   * Returns this scan of the rows whose column is exactly one of 1 to 1,000 texts.
   *
   * @throws IllegalArgumentException for another count, or the content or leaf hash column
   */
  public Scan where(Column column, Set<String> values) {
    if (column == Column.CONTENT || column == Column.LEAF_HASH) {
      throw new IllegalArgumentException("cannot filter on " + column);
    }
    if (values.isEmpty() || values.size() > 1000) {
      throw new IllegalArgumentException("a filter takes 1 to 1,000 values");
    }
    Map<Column, Set<String>> more = new EnumMap<>(Column.class);
    more.putAll(filters);
    more.put(column, Set.copyOf(values));
    return new Scan(
        first, last, Collections.unmodifiableMap(more), descending, needsContent, narrowing);
  }

  /** Returns this scan from the highest position down. */
  public Scan descending() {
    return new Scan(first, last, filters, true, needsContent, narrowing);
  }

  /**
   * Returns this scan without the need to load content. A row may then show only whether it has
   * any: an empty array if so, null if not.
   */
  public Scan skippingContent() {
    return new Scan(first, last, filters, descending, false, narrowing);
  }

  /** Returns this scan with leave to skip the rows that its caller will not keep. */
  public Scan narrowed(Narrowing narrowing) {
    return new Scan(
        first,
        last,
        filters,
        descending,
        needsContent,
        Objects.requireNonNull(narrowing, "narrowing"));
  }

  /** Returns which rows the caller will keep. A store may ignore it, as {@link #matches} does. */
  public Narrowing narrowing() {
    return narrowing;
  }

  /** Returns the lowest position to visit; {@link Long#MIN_VALUE} if there is no bound. */
  public long first() {
    return first;
  }

  /** Returns the highest position to visit; {@link Long#MAX_VALUE} if there is no bound. */
  public long last() {
    return last;
  }

  /** Returns the texts that each filtered column may have. */
  public Map<Column, Set<String>> filters() {
    return filters;
  }

  /** Returns whether to visit from the highest position down. */
  public boolean isDescending() {
    return descending;
  }

  /** Returns false if it only matters whether the content is null. */
  public boolean needsContent() {
    return needsContent;
  }

  /**
   * Returns whether a row is within the bounds and passes the filters, for a store with no index.
   */
  public boolean matches(Row row) {
    if (row.position() < first || row.position() > last) {
      return false;
    }
    for (Map.Entry<Column, Set<String>> filter : filters.entrySet()) {
      byte[] bytes = row.bytes(filter.getKey());
      if (bytes == null || !filter.getValue().contains(new String(bytes, UTF_8))) {
        return false;
      }
    }
    return true;
  }
}
