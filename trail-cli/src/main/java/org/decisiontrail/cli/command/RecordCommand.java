package org.decisiontrail.cli.command;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.decisiontrail.ConflictException;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.JsonForm;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.ThoughtType;
import org.decisiontrail.cli.database.Database;
import org.decisiontrail.cli.database.DatabaseOption;
import org.decisiontrail.cli.terminal.ExitStatus;
import org.decisiontrail.cli.terminal.Terminal;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.core.Trail;
import org.decisiontrail.internal.shared.FileErrors;
import org.decisiontrail.internal.shared.Printable;
import org.decisiontrail.internal.shared.ThoughtJson;
import org.decisiontrail.internal.shared.Unicode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "record",
    customSynopsis = {
      "trail record --task T --type Y --agent A [--id I] [--session S] [--prev-hash H] CONTENT",
      "       trail record --from FILE"
    },
    description = "Append one record, or a file of them. Creates the trail if need be.")
final class RecordCommand extends Subcommand {
  private static final String STANDARD_INPUT = "-";

  @Option(names = "--task", paramLabel = "T", description = "The task, which names the chain.")
  @Nullable String task;

  @Option(
      names = "--type",
      paramLabel = "Y",
      description = "plan, analysis, decision or reflection.")
  @Nullable ThoughtType type;

  @Option(names = "--agent", paramLabel = "A", description = "Who is recording.")
  @Nullable String agent;

  @Option(names = "--id", paramLabel = "I", description = "The record's id. It makes a retry safe.")
  @Nullable String id;

  @Option(names = "--session", paramLabel = "S", description = "Groups records across tasks.")
  @Nullable String session;

  @Option(
      names = "--prev-hash",
      paramLabel = "H",
      description = "Append only if this is the task's newest hash.")
  @Nullable String prevHash;

  @Parameters(
      arity = "0..1",
      paramLabel = "CONTENT",
      description = "The text. \"-\" takes standard input exactly, its last line end included.")
  @Nullable String content;

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description =
          "JSON Lines of type, task_id, agent_id, content, and optionally id, session_id and"
              + " prev_hash. All or nothing. \"-\" is standard input.")
  @Nullable String from;

  @Mixin IdsOption ids = new IdsOption();

  @Mixin DatabaseOption db = new DatabaseOption(terminal);

  RecordCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public ExitStatus run() {
    Database database = db.get();
    List<ThoughtRecord> records =
        from == null ? append(database, List.of(thought())) : appendFile(database, from);
    if (json) {
      records.forEach(record -> out.json(JsonForm.of(record)));
    } else if (from == null) {
      ThoughtRecord record = records.get(0);
      out.line("Recorded " + record.type() + " in task " + Words.name(record.taskId()) + ".");
      out.line("  id    " + Words.name(record.id()));
      out.line("  hash  " + Printable.escape(record.hash()));
    } else {
      long tasks = records.stream().map(ThoughtRecord::taskId).distinct().count();
      out.line(
          "Recorded "
              + Words.count(records.size(), "record")
              + " in "
              + Words.count(tasks, "task")
              + ".");
    }
    return ExitStatus.FINE;
  }

  private Thought thought() {
    Thought.Builder thought =
        Thought.builder()
            .taskId(required(task, "--task"))
            .type(required(type, "--type"))
            .agentId(required(agent, "--agent"));
    ifGiven(id, thought::id);
    ifGiven(session, thought::sessionId);
    ifGiven(prevHash, thought::prevHash);
    String text = required(content, "CONTENT");
    return thought.content(text.equals(STANDARD_INPUT) ? standardInput() : text).build();
  }

  private static <T> T required(@Nullable T value, String name) {
    if (value == null) {
      throw new InvalidInputException(
          name + " is missing; give --task, --type, --agent and CONTENT, or --from FILE");
    }
    return value;
  }

  private String standardInput() {
    try {
      byte[] bytes = terminal.in().readNBytes(Thought.MAX_CONTENT_BYTES + 1);
      refuseIf(bytes.length > Thought.MAX_CONTENT_BYTES, "\"content\" is over the limit of 16 MiB");
      return Unicode.decode(bytes, "\"content\" on standard input");
    } catch (IOException e) {
      throw FileErrors.cannot("read", "standard input", e);
    }
  }

  private List<ThoughtRecord> appendFile(Database database, String file) {
    refuseIf(
        Stream.of(task, type, agent, id, session, prevHash, content).anyMatch(Objects::nonNull),
        "--from takes every field from its file; give no other field and no CONTENT");
    String name = file.equals(STANDARD_INPUT) ? "standard input" : file;
    List<ThoughtJson.Line> lines;
    try (InputStream in =
        file.equals(STANDARD_INPUT) ? terminal.in() : Files.newInputStream(Path.of(file))) {
      lines = ThoughtJson.readAll(in);
    } catch (IOException e) {
      throw FileErrors.cannot("read", name, e);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(name + ": " + e.getMessage());
    }
    try {
      terminal.err().progress("Recording").accept(lines.size());
      return append(database, lines.stream().map(ThoughtJson.Line::thought).toList());
    } catch (ConflictException e) {
      int line = lines.get(e.index().orElseThrow(() -> e)).number();
      throw new ConflictException(name + ": line " + line + ": " + e.getMessage());
    } finally {
      terminal.err().clearProgress();
    }
  }

  private List<ThoughtRecord> append(Database database, List<Thought> thoughts) {
    // A failure must not leave a new, empty trail behind, which would verify as valid.
    try (Trail trail = ids.trailOn(database.openOrCreateOnWrite())) {
      return trail.appendAll(thoughts);
    }
  }
}
