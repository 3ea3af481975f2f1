package org.decisiontrail.internal.log;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.encoding.RecordForm;
import org.decisiontrail.internal.encoding.RecordHasher;
import org.decisiontrail.internal.note.Tokens;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.spi.Row;

/** The proof of one record: a C2SP tlog-proof that carries the record as its extra data. */
record RecordProof(Entry entry, TreeHead checkpoint) implements ParsedProof {
  static final String HEADER = "c2sp.org/tlog-proof@v1";
  static final String EXTRA = "extra ";
  static final String INDEX = "index ";

  @Override
  public void write(Consumer<String> pieces) {
    pieces.accept(HEADER + '\n' + EXTRA);
    pieces.accept(Tokens.base64(RecordForm.WHOLE.toBytes(entry.row())));
    pieces.accept('\n' + INDEX + entry.row().position() + '\n');
    entry.path().forEach(hash -> pieces.accept(Tokens.base64(hash) + '\n'));
    pieces.accept('\n' + checkpoint.note().whole());
  }

  @Override
  public Optional<String> taskId() {
    return Optional.empty();
  }

  @Override
  public List<Row> verify(Set<VerifierKey> trusted) {
    checkpoint.trustedBy(trusted);
    RecordHasher hasher = new RecordHasher();
    if (!hasher.givesItsHash(entry.row())) {
      throw new UntrustedException("the proof's record does not give its hash: it was changed");
    }
    if (!entry.isIn(checkpoint, hasher)) {
      throw new UntrustedException(
          "the proof's path does not lead from its record to the checkpoint's root");
    }
    return List.of(entry.row());
  }
}
