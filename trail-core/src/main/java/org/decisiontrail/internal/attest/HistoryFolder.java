package org.decisiontrail.internal.attest;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.shared.DurableFiles;
import org.decisiontrail.internal.shared.FileErrors;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.SavedText;

/** Attested checkpoints and their stamps, one file each, named by their size. */
public record HistoryFolder(Path folder) {
  /** The ending of a checkpoint's file. */
  public static final String CHECKPOINT = ".checkpoint";

  /** The ending of a time stamp's file. */
  public static final String STAMP = ".tsr";

  private static final Pattern CHECKPOINT_NAME = Pattern.compile("([0-9]{20})\\.checkpoint");

  /** Returns the size of each checkpoint, in no order. Files of other names are passed over. */
  public long[] sizes() {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> CHECKPOINT_NAME.matcher(String.valueOf(file.getFileName())))
          .filter(Matcher::matches)
          .mapToLong(this::sizeIn)
          .toArray();
    } catch (IOException e) {
      throw FileErrors.cannot("read", folder, e);
    } catch (UncheckedIOException e) {
      throw FileErrors.cannot("read", folder, requireNonNull(e.getCause()));
    }
  }

  /** Returns where a file of a size is, or would be. */
  public Path file(long size, String ending) {
    return folder.resolve(String.format(Locale.ROOT, "%020d", size) + ending);
  }

  /** Returns a file's bytes, if it exists. */
  public Optional<byte[]> read(long size, String ending, int maxBytes) {
    Path file = file(size, ending);
    return Files.exists(file) ? Optional.of(SavedText.bytes(file, maxBytes)) : Optional.empty();
  }

  /** Writes a file whole and durably, unless it exists. */
  public void add(long size, String ending, byte[] bytes) {
    Path file = file(size, ending);
    try {
      DurableFiles.createFoldersOf(file);
      DurableFiles.createWhole(file, out -> out.write(bytes));
    } catch (IOException e) {
      throw FileErrors.cannot("write", file, e);
    }
  }

  private long sizeIn(Matcher name) {
    Long size = Longs.tryParse(name.group(1));
    if (size == null) {
      throw new InvalidInputException(
          Printable.escape(folder.resolve(name.group()).toString())
              + " names a size of 2^63 or more");
    }
    return size;
  }
}
