package org.decisiontrail.cli.command;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.function.Function;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.decisiontrail.internal.shared.ThoughtJson;
import org.decisiontrail.internal.shared.Unicode;

/** Splits a log at LF or CRLF. Unlike a reader's lines, each is bounded and a lone CR stays. */
final class LogLines {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Content, a BOM and a CR. */
  private static final int MAX_LINE_BYTES = Thought.MAX_CONTENT_BYTES + 4;

  private final Function<String, Thought> toThought;
  private final Consumer<ThoughtJson.Line> lines;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private long number = 1;

  LogLines(Function<String, Thought> toThought, Consumer<ThoughtJson.Line> lines) {
    this.toThought = toThought;
    this.lines = lines;
  }

  /** Hands on each line as soon as it ends. The last needs no line end. */
  void read(InputStream in) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      int start = 0;
      for (int i = 0; i < count; i++) {
        if (buffer[i] == '\n') {
          line.write(buffer, start, i - start);
          endLine(true);
          start = i + 1;
        }
      }
      line.write(buffer, start, count - start);
      if (line.size() > MAX_LINE_BYTES) {
        throw new InvalidInputException("line " + number + " is over the limit of 16 MiB");
      }
    }
    if (line.size() > 0) {
      endLine(false);
    }
  }

  private void endLine(boolean atLineFeed) {
    String text = Unicode.decode(line.toByteArray(), "line " + number);
    int start = number == 1 && text.startsWith("\uFEFF") ? 1 : 0;
    int end = text.length() - (atLineFeed && text.endsWith("\r") ? 1 : 0);
    Thought thought;
    try {
      thought = toThought.apply(text.substring(start, end));
    } catch (InvalidInputException e) {
      throw new InvalidInputException("line " + number + ": " + e.getMessage());
    }
    lines.accept(new ThoughtJson.Line(number++, thought));
    line.reset();
  }
}
