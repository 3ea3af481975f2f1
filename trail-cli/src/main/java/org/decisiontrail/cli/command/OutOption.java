package org.decisiontrail.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.decisiontrail.cli.terminal.Output;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.internal.shared.DurableFiles;
import org.decisiontrail.internal.shared.FileErrors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option: a shell's redirection may re-encode bytes, or leave half a file. */
final class OutOption {
  /** How the files start that must never be lost to a slip of the hand. */
  private static final List<String> PRECIOUS = List.of("SQLite format 3\0", "PRIVATE+KEY+");

  private final Output standardOutput;
  private final String flag;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Write to this file, whole or not at all. Default: standard output.")
  @Nullable Path file;

  OutOption(Output standardOutput) {
    this(standardOutput, "--out");
  }

  /** For a command that takes the file by another flag. */
  OutOption(Output standardOutput, String flag) {
    this.flag = flag;
    this.standardOutput = standardOutput;
  }

  /** Refuses a file that is a database, a private key or one of the command's own inputs. */
  void refuseToReplace(List<Path> inputs) {
    if (file == null) {
      return;
    }
    String name = Words.file(file);
    String database = file.toString().replaceFirst("-(wal|shm|journal)$", "");
    try {
      Subcommand.refuseIf(
          Files.exists(file) && !Files.isRegularFile(file),
          flag + " " + name + " is not a regular file");
      Subcommand.refuseIf(
          isPrecious(file) || isPrecious(Path.of(database)),
          flag + " would replace " + name + ", which is a private key or part of a database");
      for (Path input : inputs) {
        Subcommand.refuseIf(
            Files.exists(file) && Files.exists(input) && isOrIsIn(file, input),
            flag + " would replace " + name + ", which this command reads");
      }
    } catch (IOException e) {
      throw FileErrors.cannot("replace", file, e);
    }
  }

  void write(DurableFiles.Contents contents) throws IOException {
    if (file == null) {
      contents.writeTo(standardOutput.stream());
      return;
    }
    try {
      Path target = Files.exists(file) ? file.toRealPath() : file;
      Path draft = target.resolveSibling(".trail-" + UUID.randomUUID() + ".tmp");
      draft.toFile().deleteOnExit(); // After Ctrl-C, it would hold content that nobody knows of.
      DurableFiles.replace(target, draft, contents);
      DurableFiles.syncFolderOf(target);
    } catch (IOException e) {
      throw FileErrors.cannot("write", file, e);
    }
  }

  private static boolean isPrecious(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return PRECIOUS.stream().anyMatch(new String(in.readNBytes(16), ISO_8859_1)::startsWith);
    }
  }

  /** An input may be a history's folder, whose files are each written once. */
  private static boolean isOrIsIn(Path file, Path input) throws IOException {
    return Files.isSameFile(file, input)
        || (Files.isDirectory(input) && input.toRealPath().equals(file.toRealPath().getParent()));
  }
}
