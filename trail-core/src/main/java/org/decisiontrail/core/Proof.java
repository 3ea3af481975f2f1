package org.decisiontrail.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.log.ParsedProof;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.report.ReportPage;
import org.decisiontrail.internal.shared.SavedText;
import org.decisiontrail.spi.Row;

/**
 * The proof of one record, or of one task, that anyone with the public key can check with no
 * database. It shows nothing of its records until it is verified. Immutable.
 */
public final class Proof {
  private final ParsedProof proof;

  Proof(ParsedProof proof) {
    this.proof = proof;
  }

  /**
   * Reads a proof of either kind.
   *
   * @throws InvalidInputException if it is no proof, or is over 256 MiB
   */
  public static Proof parse(String text) {
    return new Proof(ParsedProof.parse(text));
  }

  /** Reads a proof's file. It fails as {@link #parse} does. */
  public static Proof read(Path file) {
    return new Proof(SavedText.stream(file, ParsedProof.MAX_LENGTH, ParsedProof::read));
  }

  /** Returns the proof as a file holds it. The records' content is in it. */
  public String text() {
    return proof.text();
  }

  /**
   * Writes {@link #text()} in UTF-8 without holding it whole. The stream is flushed, not closed.
   */
  public void writeTo(OutputStream out) throws IOException {
    Writer text = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    try {
      proof.write(
          piece -> {
            try {
              text.write(piece);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    text.flush();
  }

  /**
   * Writes a report: one HTML file that holds this proof, shows its records and checks them in a
   * browser, offline. Its reader needs the public key, by another way. The stream is flushed, not
   * closed.
   *
   * @throws InvalidInputException if the proof is over 64 MiB; nothing is written then
   */
  public void writeHtmlTo(OutputStream out) throws IOException {
    ReportPage.write(this::writeTo, out);
  }

  /**
   * Checks the proof, and returns what it proves.
   *
   * @throws UntrustedException if no trusted key signed it, or any part of it was changed
   */
  public ProvenRecords verify(TrustedKeys keys) {
    Set<VerifierKey> trusted = keys.keysOf(proof.checkpoint().origin());
    List<Row> rows = proof.verify(trusted);
    return new ProvenRecords(new Checkpoint(proof.checkpoint(), trusted), proof.taskId(), rows);
  }

  /** Says which kind of proof it is, and nothing of its records. */
  @Override
  public String toString() {
    return proof.taskId().isPresent() ? "the proof of a task" : "the proof of a record";
  }
}
