package org.decisiontrail.cli.view;

import java.util.Locale;
import java.util.function.Consumer;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.internal.shared.Printable;

/**
 * Records for people. Every line of content stands behind a bar, so no content can pass for another
 * record, or for an erasure.
 */
public final class Timeline {
  private static final int BRIEF_LINES = 6;
  private static final int BRIEF_CHARACTERS = 600;

  private final Consumer<String> out;
  private boolean started;

  public Timeline(Consumer<String> out) {
    this.out = out;
  }

  /** Shows a record under a heading, with long content cut short. */
  public void brief(ThoughtRecord record) {
    separate();
    out.accept(
        String.format(
            Locale.ROOT,
            "%s  %-10s  %s  by %s%s  id %s",
            Printable.escape(record.timestamp()),
            record.type(),
            Words.name(record.taskId()),
            Words.name(record.agentId()),
            record.sessionId().map(id -> "  session " + Words.name(id)).orElse(""),
            Words.name(record.id())));
    record.content().ifPresentOrElse(this::start, () -> out.accept("  (content erased)"));
  }

  /** Shows every field of a record, and all of its content. */
  public void whole(ThoughtRecord record) {
    separate();
    out.accept("id         " + Words.name(record.id()));
    out.accept("type       " + record.type());
    out.accept("task       " + Words.name(record.taskId()));
    out.accept("agent      " + Words.name(record.agentId()));
    record.sessionId().ifPresent(id -> out.accept("session    " + Words.name(id)));
    out.accept("time       " + Printable.escape(record.timestamp()));
    out.accept("prev_hash  " + Printable.escape(record.prevHash()));
    out.accept("hash       " + Printable.escape(record.hash()));
    record.content().ifPresentOrElse(this::content, () -> out.accept("  (content erased)"));
  }

  private void separate() {
    if (started) {
      out.accept("");
    }
    started = true;
  }

  private void start(String content) {
    int end = 0;
    int lines = 1;
    for (int shown = 0; shown < BRIEF_CHARACTERS && end < content.length(); shown++) {
      if (content.charAt(end) == '\n' && ++lines > BRIEF_LINES) {
        break;
      }
      end = content.offsetByCodePoints(end, 1);
    }
    int rest = content.codePointCount(end, content.length());
    content(rest > 1 ? content.substring(0, end) : content);
    if (rest > 1) {
      out.accept("  (" + Words.count(rest, "more character") + "; \"trail get\" shows all)");
    }
  }

  private void content(String content) {
    if (content.isEmpty()) {
      out.accept("  (empty)");
    }
    // Not String.lines, which would hide a carriage return.
    for (int start = 0; start < content.length(); ) {
      int lineFeed = content.indexOf('\n', start);
      int end = lineFeed < 0 ? content.length() : lineFeed;
      out.accept(start == end ? "  |" : "  | " + Printable.escape(content.substring(start, end)));
      start = end + 1;
    }
  }
}
