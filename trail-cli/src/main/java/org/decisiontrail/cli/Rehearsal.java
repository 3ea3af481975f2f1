package org.decisiontrail.cli;

import com.google.common.base.Splitter;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.decisiontrail.cli.terminal.Messages;
import org.decisiontrail.cli.terminal.Output;
import org.decisiontrail.cli.terminal.Terminal;

/** Runs the common commands in one JVM, whose classes the launcher then keeps in an archive. */
final class Rehearsal {
  private static final String RECORD = "record --task t --type plan --agent a text";

  private Rehearsal() {}

  /** Leaves {@code rehearsal.db} in the working folder. */
  public static void main(String[] args) {
    Terminal silent =
        new Terminal(
            InputStream.nullInputStream(),
            new Output(OutputStream.nullOutputStream()),
            new Messages(OutputStream.nullOutputStream(), false),
            Map.of(),
            stop -> {});
    for (String command :
        List.of(
            RECORD + " --id r --json", "get r", "list", "tasks", "require --task t", "verify")) {
      TrailCommand.run(silent, arguments(command));
    }
    Main.main(arguments(RECORD));
  }

  private static String[] arguments(String command) {
    return Splitter.on(' ').splitToStream(command + " --db rehearsal.db").toArray(String[]::new);
  }
}
