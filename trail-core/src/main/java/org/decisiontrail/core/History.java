package org.decisiontrail.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.LongStream;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.attest.HistoryFolder;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.SavedText;
import org.decisiontrail.internal.shared.Unicode;

/**
 * A trail's attested checkpoints, with their cosignatures and time stamps. It holds no record, and
 * is what an auditor is sent. Nothing in it is believed unchecked. Implement it on any storage;
 * implementations must be thread-safe.
 */
public interface History {
  /** Returns a history in a folder, which is made by the first write. */
  static History folder(Path folder) {
    HistoryFolder files = new HistoryFolder(requireNonNull(folder, "folder"));
    return new History() {
      @Override
      public long[] sizes() {
        return files.sizes();
      }

      @Override
      public Optional<String> checkpoint(long size) {
        return files
            .read(size, HistoryFolder.CHECKPOINT, Note.MAX_LENGTH)
            .map(bytes -> Unicode.decode(bytes, Printable.escape(nameOf(size))));
      }

      @Override
      public Optional<byte[]> stamp(long size) {
        return files.read(size, HistoryFolder.STAMP, TimeStampVerifier.MAX_STAMP_BYTES);
      }

      @Override
      public void addCheckpoint(long size, String text) {
        files.add(size, HistoryFolder.CHECKPOINT, text.getBytes(UTF_8));
      }

      @Override
      public void addStamp(long size, byte[] stamp) {
        files.add(size, HistoryFolder.STAMP, stamp);
      }

      @Override
      public String nameOf(long size) {
        return files.file(size, HistoryFolder.CHECKPOINT).toString();
      }
    };
  }

  /** Returns the size of each checkpoint that it holds, in any order. */
  long[] sizes();

  /** Returns the text of the checkpoint of a size, with its cosignatures. */
  Optional<String> checkpoint(long size);

  /** Returns the time stamp of the checkpoint of a size. */
  Optional<byte[]> stamp(long size);

  /** Adds a checkpoint atomically and durably, unless there is one of that size. */
  void addCheckpoint(long size, String text);

  /** Adds a time stamp atomically and durably, unless there is one for that size. */
  void addStamp(long size, byte[] stamp);

  /** Returns how messages refer to the checkpoint of a size. */
  default String nameOf(long size) {
    return "the history's checkpoint of " + size + " records";
  }

  /**
   * Returns the largest checkpoint, with its signature checked.
   *
   * @throws InvalidInputException if there is none, or it is malformed
   * @throws UntrustedException if no trusted key signed it
   */
  default Checkpoint newest(TrustedKeys keys) {
    long size =
        LongStream.of(sizes())
            .max()
            .orElseThrow(() -> new InvalidInputException("the history holds no checkpoint"));
    TreeHead head = HistoryReader.head(this, size);
    return SavedText.naming(nameOf(size), () -> Checkpoint.trusting(head, keys));
  }
}
