package org.decisiontrail.cli.command;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.decisiontrail.cli.database.DatabaseOption;
import org.decisiontrail.cli.terminal.ExitStatus;
import org.decisiontrail.cli.terminal.Terminal;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.Proof;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrailReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "prove",
    customSynopsis = {
      "trail prove ID --checkpoint FILE --public-key FILE [--out FILE]",
      "       trail prove --task T --checkpoint FILE --key FILE [--public-key FILE]... [--out FILE]"
    },
    description = "Write the proof of one record, or of one task. It holds their content.")
@SuppressWarnings("NullAway.Init")
final class ProveCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "ID", description = "The record to prove.")
  @Nullable String id;

  @Option(names = "--task", paramLabel = "T", description = "The task to prove.")
  @Nullable String task;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      required = true,
      description = "The checkpoint that covers the records.")
  Path checkpointFile;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description = "The private key, which vouches that none of a task's records is left out.")
  @Nullable Path keyFile;

  @Option(
      names = "--public-key",
      paramLabel = "FILE",
      description = "A key that signed the checkpoint or an erasure.")
  List<Path> keyFiles = new ArrayList<>();

  @Mixin OutOption destination = new OutOption(out);

  @Mixin DatabaseOption db = new DatabaseOption(terminal);

  ProveCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public ExitStatus run() throws IOException {
    refuseIf((id == null) == (task == null), "give either a record's ID or --task");
    destination.refuseToReplace(Lists.asList(checkpointFile, keyFiles.toArray(Path[]::new)));
    Proof proof = id != null ? proveRecord(id) : proveTask(requireNonNull(task));
    destination.write(proof::writeTo);
    return ExitStatus.FINE;
  }

  private Proof proveRecord(String recordId) {
    refuseIf(
        keyFiles.isEmpty() || keyFile != null,
        "a record's proof needs --public-key, to check the checkpoint, and no --key");
    Checkpoint checkpoint = Checkpoint.read(checkpointFile, keysIn(keyFiles).orElseThrow());
    try (TrailReader trail = db.reader()) {
      return trail.log().prove(recordId, checkpoint);
    }
  }

  private Proof proveTask(String taskId) {
    refuseIf(keyFile == null, "a task's proof needs --key, to sign that no record is left out");
    TrailPrivateKey key = TrailPrivateKey.read(requireNonNull(keyFile));
    Checkpoint checkpoint = Checkpoint.read(checkpointFile, keysOf(key, keyFiles));
    try (TrailReader trail = db.reader()) {
      return trail
          .log()
          .progress(terminal.err().progress("Verifying"))
          .proveTask(taskId, checkpoint, key);
    } finally {
      terminal.err().clearProgress();
    }
  }
}
