package org.decisiontrail.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import org.decisiontrail.TrailException;
import org.decisiontrail.internal.shared.Printable;

/** Standard error: failures, warnings and progress. No secret and no stack trace gets through. */
public final class Messages {
  private static final long NANOS_BETWEEN_PROGRESS = TimeUnit.MILLISECONDS.toNanos(200);

  /** Each hides too much rather than too little, since a secret may hold any character. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(password\\s{0,8}=|PRIVATE\\+KEY\\+(?=\\S)).*|(:/{1,2}[^/:@\\s]{0,256}:).*(?=@)");

  private final PrintStream target;
  private final boolean isTerminal;
  private long nextProgress = System.nanoTime();
  private int progressWidth;

  public Messages(OutputStream target, boolean isTerminal) {
    this.target = new PrintStream(target, true, UTF_8);
    this.isTerminal = isTerminal;
  }

  /** Returns a failure in words. Only our own messages are known to hold no content. */
  public static String words(Throwable failure) {
    if (failure instanceof TrailException) {
      return String.valueOf(failure.getMessage());
    }
    if (failure instanceof OutOfMemoryError) {
      return "out of memory; give Java a larger heap, as in JAVA_OPTS=-Xmx2g, or split the input";
    }
    return "unexpected failure: "
        + failure.getClass().getName()
        + Arrays.stream(failure.getStackTrace()).findFirst().map(at -> " in " + at).orElse("");
  }

  public void failure(Throwable failure) {
    error(words(failure));
  }

  public void error(String message) {
    line("trail: " + message);
  }

  public void warning(String message) {
    line("trail: warning: " + message);
  }

  public synchronized void line(String text) {
    clearProgress();
    target.print(SECRET.matcher(Printable.escape(text)).replaceAll("$1$2(hidden)") + '\n');
  }

  /** Returns who shows a count of records, on a terminal only. */
  public LongConsumer progress(String doing) {
    return records -> showProgress(doing, records);
  }

  public synchronized void clearProgress() {
    if (progressWidth > 0) {
      target.print('\r' + " ".repeat(progressWidth) + '\r');
      progressWidth = 0;
    }
  }

  private synchronized void showProgress(String doing, long records) {
    if (isTerminal && System.nanoTime() - nextProgress >= 0) {
      nextProgress = System.nanoTime() + NANOS_BETWEEN_PROGRESS;
      clearProgress();
      String text = doing + ": " + Words.count(records, "record");
      target.print(text);
      progressWidth = text.length();
    }
  }
}
