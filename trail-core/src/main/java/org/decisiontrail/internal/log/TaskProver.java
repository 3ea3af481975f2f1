package org.decisiontrail.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.encoding.RecordForm;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.Signer;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.tree.Frontier;
import org.decisiontrail.internal.tree.Subtree;
import org.decisiontrail.internal.verify.Checks;
import org.decisiontrail.internal.verify.Inspection;
import org.decisiontrail.internal.verify.Scope;
import org.decisiontrail.internal.verify.Verifier;
import org.decisiontrail.spi.Column;
import org.decisiontrail.spi.Row;
import org.decisiontrail.spi.TrailSource;

/**
 * Makes the proof of one task. The signer vouches that no record is left out, so they come from a
 * verified scan of the whole trail, and never from an index.
 */
public final class TaskProver {
  private static final String REFUSED =
      "no proof was made. Verify the trail against the checkpoint";

  private static final int BYTES_PER_HASH = 47;
  private static final int BYTES_PER_ENTRY = 64;
  private static final int ROOM_BESIDE_THE_NOTES = ParsedProof.MAX_LENGTH - 2 * Note.MAX_LENGTH;

  private final byte[] taskId;
  private final TreeHead checkpoint;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Subtree, byte[]> hashes = new HashMap<>();
  private final Frontier tree = Frontier.empty(this::keepIfOnAPath);
  private long newest = -1;
  private long room;

  /** The room is how many bytes the entries may have. */
  TaskProver(String taskId, TreeHead checkpoint, long room) {
    this.room = room;
    this.taskId = taskId.getBytes(UTF_8);
    this.checkpoint = checkpoint;
  }

  /** Returns the proof of the task's records that the checkpoint covers. */
  public static ParsedProof prove(
      TrailSource source,
      String taskId,
      TreeHead checkpoint,
      Signer signer,
      Set<VerifierKey> trusted,
      LongConsumer progress) {
    checkpoint.requireOriginOf(signer);
    TaskProver prover = new TaskProver(taskId, checkpoint, ROOM_BESIDE_THE_NOTES);
    Checks checks = new Checks(List.of(checkpoint), trusted, false, progress);
    source.read(
        snapshot ->
            new Verifier(snapshot, source.kind(), checks)
                .requireIntact(Scope.TRAIL, REFUSED, prover::add));
    if (prover.rows.isEmpty()) {
      throw new InvalidInputException(
          "the checkpoint covers no record of the task " + Printable.quote(taskId));
    }
    TaskStatement statement = TaskStatement.sign(checkpoint, taskId, prover.rows.size(), signer);
    return new TaskProof(prover.entries(), checkpoint, statement);
  }

  void add(Inspection inspection) {
    if (tree.size() == checkpoint.size()) {
      return;
    }
    if (Arrays.equals(taskId, inspection.row().bytes(Column.TASK_ID))) {
      newest = tree.size();
      rows.add(inspection.row());
      requireRoomFor(inspection.row());
    }
    tree.add(requireNonNull(inspection.leafHash()));
  }

  /** A proof that no verifier would read is refused before it fills the memory. */
  private void requireRoomFor(Row row) {
    int longestPath = Long.SIZE - Long.numberOfLeadingZeros(checkpoint.size());
    room -= RecordForm.WHOLE.toBytes(row).length + longestPath * BYTES_PER_HASH + BYTES_PER_ENTRY;
    if (room < 0) {
      throw new InvalidInputException(
          "the task's proof would be over the limit of 256 MiB; give the auditor an export");
    }
  }

  private void keepIfOnAPath(int level, long index, byte[] left, byte[] right, byte[] hash) {
    if (newest >= index << level) {
      hashes.put(new Subtree(level - 1, 2 * index), left);
      hashes.put(new Subtree(level - 1, 2 * index + 1), right);
    }
  }

  private List<Entry> entries() {
    Iterator<byte[]> edge = tree.hashes().iterator();
    Subtree.covering(0, tree.size()).forEach(subtree -> hashes.put(subtree, edge.next()));
    return rows.stream()
        .map(row -> Entry.of(row, checkpoint, subtree -> requireNonNull(hashes.get(subtree))))
        .toList();
  }
}
