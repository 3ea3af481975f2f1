package org.decisiontrail.jdbc.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.decisiontrail.jdbc.testing.ChildJvm;

/** A JVM that this test started. What it reports of appends goes into a ledger. */
final class Child implements AutoCloseable {
  /** The exit status after SIGKILL. */
  static final int KILLED = 128 + 9;

  private final Process process;
  private final Ledger ledger;
  private final List<String> lines = Collections.synchronizedList(new ArrayList<>());
  private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();
  private final Future<Boolean> reader;

  Child(List<String> command, Ledger ledger) throws IOException {
    this.ledger = ledger;
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    reader = Background.start(this::readAll);
  }

  /** Returns a command. The JVM's own files go to a folder, since a killed one leaves them. */
  static List<String> java(Path folder, Class<?> main, Object... arguments) {
    return ChildJvm.command(
        List.of(
            "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + folder, "-Dtrail.long=" + Tally.LONG),
        main,
        Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
  }

  void send(String command) throws IOException {
    process.getOutputStream().write((command + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Returns whether the batch was acknowledged. */
  boolean append(Batch batch) throws Exception {
    send("append " + batch.text());
    await(Outcome.Kind.UNANSWERED.name());
    return await("").startsWith(Outcome.Kind.ACKNOWLEDGED.name());
  }

  /** Orders a change, and returns once it has begun. */
  void begin(Change change) throws Exception {
    send("change " + change);
    await("changing");
  }

  /** Returns what the child has reported of its change so far. */
  Outcome.Kind changeOutcome() {
    return List.copyOf(lines).stream()
        .filter(line -> line.startsWith("changed "))
        .map(line -> Outcome.Kind.valueOf(line.substring("changed ".length())))
        .findFirst()
        .orElse(Outcome.Kind.UNANSWERED);
  }

  /** Returns the next line that has a prefix. */
  String await(String prefix) throws InterruptedException {
    while (true) {
      Optional<String> line = unread.poll(2, TimeUnit.MINUTES);
      if (line == null || line.isEmpty()) {
        throw new AssertionError("no line starts with \"" + prefix + "\" in " + lines);
      }
      if (line.get().startsWith(prefix)) {
        return line.get();
      }
    }
  }

  /** Sends SIGKILL to the JVM, whether or not a tracer stands between. */
  void kill() throws Exception {
    // Unlike the process, its handle leaves the pipe open, with the last reports still in it.
    process.children().findFirst().orElse(process.toHandle()).destroyForcibly();
    expectExit(KILLED);
  }

  /** Ends the input, and waits until every report is in the ledger. */
  void expectExit(int status) throws Exception {
    process.getOutputStream().close();
    assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the child has ended").isTrue();
    Background.await(reader);
    assertThat(process.exitValue()).as(() -> String.join("\n", lines)).isEqualTo(status);
  }

  List<String> lines() {
    return lines;
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  private boolean readAll() throws IOException {
    try (BufferedReader in = process.inputReader(UTF_8)) {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] parts = line.split("\\|", 3);
        if (parts.length == 3) {
          ledger.note(Batch.parse(parts[1]), new Outcome(Outcome.Kind.valueOf(parts[0]), parts[2]));
        }
        lines.add(line);
        unread.add(Optional.of(line));
      }
      return true;
    } finally {
      unread.add(Optional.empty());
    }
  }
}
