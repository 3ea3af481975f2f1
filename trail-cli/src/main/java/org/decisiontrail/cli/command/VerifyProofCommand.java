package org.decisiontrail.cli.command;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.decisiontrail.JsonForm;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.cli.terminal.ExitStatus;
import org.decisiontrail.cli.terminal.Terminal;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.cli.view.Timeline;
import org.decisiontrail.core.Proof;
import org.decisiontrail.core.ProvenRecords;
import org.decisiontrail.core.TrustedKeys;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify-proof",
    customSynopsis = "trail verify-proof FILE --public-key FILE...",
    description = "Check a proof with no database, and show its records.")
final class VerifyProofCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "The proof, of either kind.")
  @Nullable Path file;

  @Option(
      names = "--public-key",
      paramLabel = "FILE",
      arity = "1..*",
      required = true,
      description = "The keys that you trust.")
  List<Path> keyFiles = new ArrayList<>();

  VerifyProofCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public ExitStatus run() {
    refuseIf(file == null && keyFiles.size() < 2, "the proof's FILE is missing");
    // A proof that is named last is parsed as one more key.
    Path proof = file == null ? keyFiles.remove(keyFiles.size() - 1) : file;
    TrustedKeys keys = keysIn(keyFiles).orElseThrow();
    ProvenRecords proven;
    try {
      proven = Proof.read(proof).verify(keys);
    } catch (UntrustedException e) {
      throw new UntrustedException("NOT PROVEN: " + Words.file(proof) + ": " + e.getMessage());
    }
    if (json) {
      Map<String, Object> fields = CheckpointCommand.jsonOf(proven.checkpoint());
      fields.put("valid", true);
      proven.taskId().ifPresent(task -> fields.put("task_id", task));
      fields.put("positions", proven.positions());
      fields.put("records", Lists.transform(proven.records(), JsonForm::of));
      out.json(fields);
    } else {
      show(proven);
    }
    return ExitStatus.FINE;
  }

  private void show(ProvenRecords proven) {
    List<ThoughtRecord> records = proven.records();
    String what =
        proven
            .taskId()
            .map(
                task ->
                    "task "
                        + Words.name(task)
                        + ", with "
                        + Words.count(records.size(), "record")
                        + ",")
            .orElseGet(() -> "the record at position " + proven.positions().get(0));
    out.line(
        "PROVEN: "
            + what
            + " is in "
            + Words.name(proven.checkpoint().origin())
            + " as signed at "
            + Words.count(proven.checkpoint().size(), "record")
            + ".");
    long erased = records.stream().filter(record -> record.content().isEmpty()).count();
    long notes =
        records.stream().filter(record -> record.agentId().equals(Thought.RECOVERY_AGENT)).count();
    if (erased > 0) {
      out.line("Without content: " + Words.count(erased, "record") + ".");
    }
    if (notes > 0) {
      out.line(
          "Changed by a recovery after damage: see "
              + Words.count(notes, "note")
              + " by "
              + Thought.RECOVERY_AGENT
              + " below.");
    }
    out.line("");
    records.forEach(new Timeline(out::line)::whole);
    out.line("");
    out.line("Not checked:");
    if (proven.taskId().isEmpty()) {
      out.line("  - any other record, such as a later one that overturns this one");
      return;
    }
    out.line(
        "  - records after that checkpoint; that none before it is left out is the signer's word");
    if (erased > 0) {
      out.line(
          "  - who erased the content of "
              + Words.count(erased, "record")
              + ": whoever passes a proof on can remove content from it");
    }
  }
}
