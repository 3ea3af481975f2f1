package org.decisiontrail.cli.command;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.decisiontrail.Erasure;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.cli.database.DatabaseOption;
import org.decisiontrail.cli.terminal.ExitStatus;
import org.decisiontrail.cli.terminal.Terminal;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.cli.view.Times;
import org.decisiontrail.core.Checkpoint;
import org.decisiontrail.core.ErasureResult;
import org.decisiontrail.core.SigningKey;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.internal.shared.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "erase",
    description = {
      "Remove content for good, under a signed note. Checkpoints stay valid.",
      "It needs at least one selector, and a record must pass every kind that is given."
    },
    footer = {"", Times.HELP})
@SuppressWarnings("NullAway.Init")
final class EraseCommand extends Subcommand {
  @Option(names = "--id", paramLabel = "I", description = "Select a record.")
  List<String> ids = new ArrayList<>();

  @Option(names = "--task", paramLabel = "T", description = "Select a task's records.")
  @Nullable String task;

  @Option(names = "--session", paramLabel = "S", description = "Select a session's records.")
  @Nullable String session;

  @Option(names = "--before", paramLabel = "TIME", description = "Select records older than this.")
  @Nullable Instant before;

  @Mixin LabelOption labels = new LabelOption();

  @Option(
      names = "--already-erased",
      description = "Select erased records, so that a new key signs for them too.")
  boolean alreadyErased;

  @Option(names = "--key", paramLabel = "FILE", required = true, description = "The private key.")
  Path keyFile;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description = "The trail's checkpoint. A key or a database of another trail is then refused.")
  @Nullable Path checkpointFile;

  @Option(
      names = "--public-key",
      paramLabel = "FILE",
      description = "An earlier key that signed that checkpoint.")
  List<Path> keyFiles = new ArrayList<>();

  @Option(
      names = "--agent",
      paramLabel = "A",
      required = true,
      description = "Who is recorded as erasing. It selects nothing.")
  String agent;

  @Option(
      names = "--reason",
      paramLabel = "R",
      required = true,
      description = "Why. It stays for good, so name no person.")
  String reason;

  @Option(names = "--yes", description = "Erase. Without it, only say what would be erased.")
  boolean yes;

  @Mixin DatabaseOption db = new DatabaseOption(terminal);

  private boolean erasing;

  EraseCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public ExitStatus run() {
    Erasure erasure = erasure();
    TrailPrivateKey key = TrailPrivateKey.read(keyFile);
    refuseIf(checkpointFile == null && !keyFiles.isEmpty(), "--public-key is for --checkpoint");
    Checkpoint checkpoint = checkpointFile == null ? null : checkpoint(checkpointFile, key);
    ErasureResult result;
    try (Trail trail = Trail.on(db.get().open())) {
      if (checkpoint == null) {
        result = yes ? trail.erase(erasure, key) : trail.previewErasure(erasure, key);
      } else {
        result =
            yes
                ? trail.erase(erasure, key, checkpoint)
                : trail.previewErasure(erasure, key, checkpoint);
      }
    }
    terminal.err().clearProgress();
    if (json) {
      Map<String, Object> fields = new HashMap<>();
      fields.put("preview", !yes);
      fields.put("agent_id", agent);
      fields.put("origin", key.publicKey().name());
      fields.put("selection", selection());
      fields.put("erased_records", result.erasedRecords());
      fields.put("signed_again_records", result.signedAgainRecords());
      fields.put("skipped_records", result.skippedRecords());
      fields.put("first_ids", result.firstIds());
      result.remnants().ifPresent(where -> fields.put("remnants", where));
      out.json(fields);
    } else {
      show(result, key);
    }
    return ExitStatus.FINE;
  }

  private Erasure erasure() {
    refuseIf(
        ids.isEmpty()
            && labels.given.isEmpty()
            && task == null
            && session == null
            && before == null
            && !alreadyErased,
        "erase needs a selector: --id, --task, --session, --label, --before or --already-erased");
    Erasure.Builder erasure = Erasure.builder().agentId(agent).reason(reason);
    ids.forEach(erasure::id);
    labels.forEach(erasure::label);
    ifGiven(task, erasure::taskId);
    ifGiven(session, erasure::sessionId);
    ifGiven(before, erasure::before);
    return erasure.alreadyErased(alreadyErased).progress(this::showProgress).build();
  }

  private void showProgress(long records) {
    erasing |= records == 0;
    terminal.err().progress(erasing ? "Erasing" : "Checking").accept(records);
  }

  private Checkpoint checkpoint(Path file, SigningKey key) {
    try {
      return Checkpoint.read(file, keysOf(key, keyFiles));
    } catch (UntrustedException e) {
      throw new UntrustedException(
          e.getMessage()
              + ". Nothing was erased; --key is named "
              + Printable.quote(key.publicKey().name()));
    }
  }

  private Map<String, Object> selection() {
    Map<String, Object> selectors = new HashMap<>();
    if (!ids.isEmpty()) {
      selectors.put("ids", ids);
    }
    if (!labels.given.isEmpty()) {
      Map<String, String> byKey = new HashMap<>();
      labels.forEach(byKey::put);
      selectors.put("labels", byKey);
    }
    ifGiven(task, id -> selectors.put("task_id", id));
    ifGiven(session, id -> selectors.put("session_id", id));
    ifGiven(before, time -> selectors.put("before", Times.show(time)));
    if (alreadyErased) {
      selectors.put("already_erased", true);
    }
    return selectors;
  }

  /** Spelled out, since 6m is minutes and --agent is no filter, whatever was meant. */
  private String selectionInWords() {
    StringJoiner words =
        new StringJoiner(", ", "Selection: records ", ", whichever agent wrote them.");
    if (!ids.isEmpty()) {
      words.add(
          ids.size() == 1
              ? "with the id " + Words.name(ids.get(0))
              : "with one of " + Words.count(ids.size(), "id"));
    }
    words.add(task == null ? "in any task" : "in task " + Words.name(task));
    ifGiven(session, id -> words.add("in session " + Words.name(id)));
    labels.given.forEach(label -> words.add("with the label " + Words.name(label)));
    ifGiven(
        before,
        time ->
            words.add(
                "from before "
                    + Times.show(time)
                    + " ("
                    + Times.distance(time, Instant.now())
                    + ")"));
    if (alreadyErased) {
      words.add("already erased");
    }
    return words.toString();
  }

  private void show(ErasureResult result, SigningKey key) {
    if (!alreadyErased) {
      out.line(
          (yes ? "Erased" : "Would erase")
              + " the content of "
              + Words.count(result.erasedRecords(), "record")
              + (before == null ? "" : " from before " + Times.show(before))
              + ".");
    }
    if (alreadyErased || result.signedAgainRecords() > 0) {
      out.line(
          (yes ? "Signed" : "Would sign")
              + " again, with this key, the erasure of "
              + Words.count(result.signedAgainRecords(), "record")
              + ".");
    }
    result.firstIds().forEach(id -> out.line("  " + Words.name(id)));
    long selected = result.erasedRecords() + result.signedAgainRecords();
    if (selected > result.firstIds().size()) {
      out.line("  and " + Words.number(selected - result.firstIds().size()) + " more");
    }
    if (result.skippedRecords() > 0) {
      out.line(
          "Already erased under this key: " + Words.count(result.skippedRecords(), "record") + ".");
    }
    out.line(selectionInWords());
    out.line(
        (yes ? "Recorded" : "To be recorded")
            + " as erased by "
            + Words.name(agent)
            + ", under the key of "
            + Words.name(key.publicKey().name())
            + ".");
    result.remnants().ifPresent(where -> out.line("Not all gone: " + Printable.escape(where)));
    if (!yes) {
      out.line("Nothing was changed." + (selected > 0 ? " To go ahead, repeat with --yes." : ""));
    } else if (result.erasedRecords() > 0) {
      out.line("Earlier backups, copies, exports and proofs still hold that content.");
    }
  }
}
