package org.decisiontrail.internal.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.encoding.Rows;
import org.decisiontrail.internal.shared.FileErrors;
import org.decisiontrail.internal.shared.ObjectReader;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.verify.ErasureNote;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.Scan;
import org.decisiontrail.spi.Snapshot;

/** The rows of an open export file. A record's place in the file is its position. */
final class ExportSnapshot implements Snapshot {
  private static final int NAMED_FIELDS = 20;
  private static final int NAMED_DUPLICATES = 1000;
  private static final long WINDOW_BYTES = 16 << 20;
  private static final int BYTES_PER_ROW = 700;
  private static final long BYTES_WORTH_A_THREAD = 1 << 20;

  private final Path file;
  private final FileChannel channel;
  private final Consumer<Set<String>> unknownFields;
  private boolean skippedAPass;
  private boolean parsedWhole;

  ExportSnapshot(Path file, FileChannel channel, Consumer<Set<String>> unknownFields) {
    this.file = file;
    this.channel = channel;
    this.unknownFields = unknownFields;
  }

  @Override
  public OptionalLong size() {
    return OptionalLong.empty();
  }

  @Override
  public void scan(Scan scan, Predicate<Row> visitor) {
    if (isForEveryNote(scan) && !mayHoldNotes()) {
      skippedAPass = true;
    } else if (scan.isDescending()) {
      descend(scan, visitor);
    } else {
      ascend(scan, visitor);
    }
  }

  /** Refuses bad JSON that a skipped pass would have met, if no other pass has come that far. */
  void makeUpForSkippedPass() {
    if (skippedAPass && !parsedWhole) {
      ascend(Scan.all(), row -> true);
    }
  }

  /** Every verification starts with this scan, and most exports have no erasure note. */
  private static boolean isForEveryNote(Scan scan) {
    return scan.first() <= 0
        && scan.last() == Long.MAX_VALUE
        && Set.of(ErasureNote.TASK).equals(scan.filters().get(Column.TASK_ID));
  }

  private boolean mayHoldNotes() {
    try {
      return TextSearch.mayHold(new FromStart(), ErasureNote.TASK);
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    }
  }

  /** Sorts eight bytes an id, and then compares in full only the ids that collide. */
  @Override
  public List<String> findDamage() {
    LongStream.Builder all = LongStream.builder();
    forEachId(id -> all.add(fingerprint(id)));
    long[] sorted = all.build().sorted().toArray();
    Set<Long> collisions = new HashSet<>();
    for (int i = 1; i < sorted.length && collisions.size() < NAMED_DUPLICATES; i++) {
      if (sorted[i] == sorted[i - 1]) {
        collisions.add(sorted[i]);
      }
    }
    Set<String> seen = new HashSet<>();
    Set<String> damage = new LinkedHashSet<>();
    if (!collisions.isEmpty()) {
      forEachId(
          id -> {
            if (collisions.contains(fingerprint(id)) && !seen.add(id)) {
              damage.add("more than one record has the id " + Printable.quote(id));
            }
          });
    }
    return List.copyOf(damage);
  }

  /** Refuses JSON of another kind. One object like a record makes the others damaged records. */
  void requireExport() {
    AtomicBoolean foreign = new AtomicBoolean();
    read(
        new Pass(
            Scan.all(),
            row -> {
              foreign.set(!isLikeARecord(row));
              return foreign.get();
            }),
        false);
    if (foreign.get()) {
      throw new InvalidInputException(
          Printable.escape(file.toString())
              + " is not an export: none of its objects has a record's task_id, timestamp and hashes");
    }
  }

  private static boolean isLikeARecord(Row row) {
    return Stream.of(Column.TASK_ID, Column.TIMESTAMP, Column.PREV_HASH, Column.HASH)
            .filter(column -> row.bytes(column) != null)
            .count()
        >= 3;
  }

  private void forEachId(Consumer<String> action) {
    ascend(
        Scan.all(),
        row -> {
          action.accept(Rows.requiredText(row, Column.ID));
          return true;
        });
  }

  private static long fingerprint(String id) {
    return Hashing.sha256().hashString(id, UTF_8).asLong();
  }

  /** A file is read forward, so each pass keeps the last rows that fit in a window. */
  private void descend(Scan scan, Predicate<Row> visitor) {
    Deque<Row> window = new ArrayDeque<>();
    for (Scan rest = scan; ; window.clear()) {
      AtomicLong bytes = new AtomicLong();
      ascend(
          rest,
          row -> {
            window.addFirst(row);
            bytes.addAndGet(weight(row));
            while (bytes.get() > WINDOW_BYTES && window.size() > 1) {
              bytes.addAndGet(-weight(window.removeLast()));
            }
            return true;
          });
      if (window.isEmpty() || !window.stream().allMatch(visitor)) {
        return;
      }
      rest = rest.through(window.getLast().position() - 1);
    }
  }

  private static int weight(Row row) {
    byte[] content = row.bytes(Column.CONTENT);
    return BYTES_PER_ROW + (content == null ? 0 : content.length);
  }

  private void ascend(Scan scan, Predicate<Row> visitor) {
    Pass pass = new Pass(scan, visitor);
    read(pass, true);
    parsedWhole |= !pass.stopped;
    if (!pass.unknown.isEmpty()) {
      unknownFields.accept(pass.unknown);
    }
  }

  private void read(Pass pass, boolean mayBeLong) {
    try {
      if (mayBeLong && channel.size() > BYTES_WORTH_A_THREAD) {
        ReadAhead.run(steps -> parse(pass, steps));
      } else {
        parse(pass, (step, bytes) -> step.getAsBoolean());
      }
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    } catch (InvalidInputException e) {
      parsedWhole |= !pass.visiting; // As far as it can be.
      throw pass.visiting
          ? e
          : new InvalidInputException(Printable.escape(file.toString()) + ": " + e.getMessage());
    }
  }

  private void parse(Pass pass, ReadAhead.Steps steps) throws IOException {
    ObjectReader.read(
        new FromStart(),
        Rows.FIELDS,
        new ObjectReader.Visitor() {
          private long next;

          @Override
          public boolean object(Map<String, Object> fields, int line) {
            Row row = Rows.fromJson(fields, next++);
            return steps.add(() -> pass.take(row), weight(row));
          }

          @Override
          public void unknownField(String name, int line) {
            steps.add(() -> pass.noteUnknown(name), BYTES_PER_ROW + name.length());
          }
        });
  }

  private static final class Pass {
    final Set<String> unknown = new LinkedHashSet<>();
    final Scan scan;
    final Predicate<Row> visitor;
    boolean visiting;
    boolean stopped;

    Pass(Scan scan, Predicate<Row> visitor) {
      this.scan = scan;
      this.visitor = visitor;
    }

    boolean take(Row row) {
      visiting = true;
      boolean more = !scan.matches(row) || visitor.test(row);
      visiting = false;
      stopped = !more || row.position() >= scan.last();
      return !stopped;
    }

    boolean noteUnknown(String name) {
      if (unknown.size() < NAMED_FIELDS) {
        unknown.add(Printable.quote(name));
      }
      return true;
    }
  }

  /** Keeps its own place in the file, since one scan may start another. */
  private final class FromStart extends InputStream {
    private long offset;

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int start, int length) throws IOException {
      int count = channel.read(ByteBuffer.wrap(bytes, start, length), offset);
      offset += Math.max(count, 0);
      return count;
    }
  }
}
