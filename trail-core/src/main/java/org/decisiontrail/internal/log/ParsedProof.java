package org.decisiontrail.internal.log;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.internal.note.TreeHead;
import org.decisiontrail.internal.note.VerifierKey;
import org.decisiontrail.internal.shared.JsonInput;
import org.decisiontrail.internal.shared.SavedText;
import org.decisiontrail.spi.Row;

/** A proof of either kind, well-formed but not yet trusted. */
public sealed interface ParsedProof permits RecordProof, TaskProof {
  /** The most that a proof may have, in bytes of a file or characters of a text. */
  int MAX_LENGTH = 256 << 20;

  /** Reads a proof as a file holds it. */
  static ParsedProof parse(String saved) {
    SavedText.requireLength(saved.length(), "the proof", MAX_LENGTH);
    try {
      return read(new BufferedReader(new StringReader(saved)));
    } catch (IOException e) {
      throw new UncheckedIOException("a string cannot fail to be read", e);
    }
  }

  /** Reads a proof without holding its text. */
  static ParsedProof read(BufferedReader in) throws IOException {
    return SavedText.firstCharacter(in, "the proof") == '{'
        ? JsonInput.read(in, parser -> new TaskProofReader(parser).proof())
        : RecordProofReader.read(in);
  }

  /** Gives the proof in its one written form, piece by piece. */
  void write(Consumer<String> pieces);

  /** Returns that form whole. */
  default String text() {
    StringBuilder text = new StringBuilder();
    write(text::append);
    return text.toString();
  }

  /** Returns the checkpoint that it names. */
  TreeHead checkpoint();

  /** Returns the task, if this is the proof of a whole task. */
  Optional<String> taskId();

  /** Returns the proven rows, or throws {@link UntrustedException} and shows nothing of them. */
  List<Row> verify(Set<VerifierKey> trusted);
}
