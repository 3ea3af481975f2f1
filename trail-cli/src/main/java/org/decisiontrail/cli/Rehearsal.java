package org.decisiontrail.cli;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.decisiontrail.cli.terminal.Messages;
import org.decisiontrail.cli.terminal.Output;
import org.decisiontrail.cli.terminal.Terminal;

/** Runs the common commands in one JVM, whose classes the launcher then keeps in an archive. */
final class Rehearsal {
  private static final String RECORD = "record --task t --type plan --agent a text";

  private Rehearsal() {}

  /** Leaves {@code rehearsal.db} and the folder {@code native} in the working folder. */
  public static void main(String[] args) throws IOException {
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
    keepNativeLibrary();
    Main.main(arguments(RECORD));
  }

  /** The driver unpacked it into the working folder, and removes it on exit. */
  private static void keepNativeLibrary() throws IOException {
    String name = System.mapLibraryName("sqlitejdbc");
    try (DirectoryStream<Path> unpacked =
        Files.newDirectoryStream(Path.of("."), "sqlite-*-" + name)) {
      for (Path library : unpacked) {
        Files.copy(library, Files.createDirectory(Path.of("native")).resolve(name));
      }
    }
  }

  private static String[] arguments(String command) {
    return Splitter.on(' ').splitToStream(command + " --db rehearsal.db").toArray(String[]::new);
  }
}
