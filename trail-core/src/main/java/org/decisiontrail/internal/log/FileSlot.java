package org.decisiontrail.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import org.decisiontrail.StorageException;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.shared.DurableFiles;
import org.decisiontrail.internal.shared.FileErrors;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.SavedText;

/** A text in a file, replaced by compare-and-set: safe between processes, and across a crash. */
public final class FileSlot {
  private static final Duration WAIT_LIMIT = Duration.ofSeconds(30);
  private static final Duration PAUSE = Duration.ofMillis(5);

  private FileSlot() {}

  /** Returns the file's text, or nothing if there is no such file. */
  public static Optional<String> load(Path file) {
    try {
      return Optional.of(SavedText.load(file, Note.MAX_LENGTH));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    }
  }

  /** Replaces the text, durably, if it is still the expected one. */
  public static boolean compareAndSet(Path named, Optional<String> expected, String text) {
    return compareAndSet(named, expected, text, WAIT_LIMIT);
  }

  static boolean compareAndSet(Path named, Optional<String> expected, String text, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      DurableFiles.createFoldersOf(named);
      Path file =
          Files.exists(named)
              ? named.toRealPath()
              : DurableFiles.folderOf(named).toRealPath().resolve(named.getFileName());
      // The lock is on a file of its own, since the anchor's is replaced.
      Path lockFile = file.resolveSibling(file.getFileName() + ".lock");
      do {
        // A process holds a file lock as a whole, so its threads must take turns by other means.
        // An interned name is one object in every class loader.
        synchronized (("decision-trail lock " + lockFile).intern()) {
          try (FileChannel lock =
              FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() != null) {
              return load(file).equals(expected) && replace(file, text);
            }
          }
        }
        Thread.sleep(PAUSE.toMillis());
      } while (System.nanoTime() - deadline < 0);
      throw new IOException(
          "another process held " + lockFile + " for " + limit.toSeconds() + " seconds");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw FileErrors.cannot(
          "replace", named, new IOException("interrupted while waiting for its lock"));
    } catch (IOException e) {
      throw FileErrors.cannot("replace", named, e);
    }
  }

  private static boolean replace(Path file, String text) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".tmp");
    Files.deleteIfExists(draft);
    DurableFiles.replace(file, draft, out -> out.write(text.getBytes(UTF_8)));
    try {
      DurableFiles.syncFolderOf(file);
      return true;
    } catch (IOException e) {
      throw StorageException.outcomeUnknown(
          Printable.escape(file.toString())
              + " was replaced, but may not be durable: "
              + FileErrors.cause(e),
          e);
    }
  }
}
