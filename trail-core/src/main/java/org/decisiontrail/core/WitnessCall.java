package org.decisiontrail.core;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.LongSupplier;
import org.decisiontrail.StorageException;
import org.decisiontrail.internal.log.Extension;
import org.decisiontrail.internal.note.Note;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.spi.TrailSource;

/** One witness of a signer, and the size that it is known to hold. */
final class WitnessCall {
  private static final int ATTEMPTS = 3;

  /** A witness's word that it holds another history. */
  static final class Dispute extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Dispute(String message) {
      super(message);
    }
  }

  private final Policy.Member member;
  private final Witness witness;
  private volatile long knownSize;

  WitnessCall(Policy.Member member, Witness witness) {
    this.member = member;
    this.witness = requireNonNull(witness, "witness");
  }

  String label() {
    return member.label();
  }

  /** Returns its signature line, once that is checked. */
  String cosign(TrailSource source, TreeHead checkpoint, LongSupplier anchoredSize) {
    long oldSize = knownSize <= checkpoint.size() ? knownSize : 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      long from = oldSize;
      Witness.Reply reply =
          witness.addCheckpoint(
              new ConsistencyProof(
                  source.read(snapshot -> Extension.prove(snapshot, from, checkpoint))));
      if (reply instanceof Witness.Cosigned cosigned) {
        knownSize = checkpoint.size();
        return lineIn(cosigned.lines(), checkpoint);
      }
      if (!(reply instanceof Witness.KnowsSize known)) {
        throw new Dispute(
            "it holds another history, of "
                + oldSize
                + " records, which this checkpoint does not extend");
      }
      if (known.size() > checkpoint.size() && known.size() > anchoredSize.getAsLong()) {
        throw new Dispute(
            "it holds another history: it has cosigned "
                + known.size()
                + " records, and this trail has signed only "
                + checkpoint.size());
      }
      if (known.size() > checkpoint.size() || known.size() < 0) {
        throw failed("another signer has given it a newer checkpoint");
      }
      oldSize = known.size();
    }
    throw failed("it kept asking for a proof from another size");
  }

  /** Only its own line is kept, so that it can add nothing else to the history. */
  private String lineIn(String lines, TreeHead checkpoint) {
    byte[] signature =
        Note.parse(checkpoint.note().text() + '\n' + lines, "its answer")
            .signatures(List.of(member.key()))
            .get(member.key());
    if (signature == null) {
      throw failed("its answer has no signature by the key in the policy");
    }
    return Note.line(member.key(), signature);
  }

  private static StorageException failed(String why) {
    return StorageException.nothingWritten(why, null);
  }
}
