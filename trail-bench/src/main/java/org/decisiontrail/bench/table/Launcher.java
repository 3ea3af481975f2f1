package org.decisiontrail.bench.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.decisiontrail.bench.work.Child;
import org.decisiontrail.bench.work.Expect;

/** The {@code ./trail} script of a source tree. */
record Launcher(Path root, List<String> prefix) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What a command printed, and the seconds of its whole process. */
  record Answer(JsonNode json, double seconds) {}

  /** Lets the script build its jar, so that no timed command pays for that. */
  static Launcher built(Path root) throws IOException, InterruptedException {
    Launcher launcher = new Launcher(root, List.of());
    String version = launcher.start(Stream.of("--version")).output();
    Expect.that(!version.isEmpty(), "the launcher in " + root + " gave no version");
    return launcher;
  }

  Launcher withHeap(int mebibytes) {
    return new Launcher(root, List.of("env", "JAVA_OPTS=-Xmx" + mebibytes + "m"));
  }

  static Path jarIn(Path root) {
    return root.resolve("trail-cli/target/trail.jar");
  }

  /** Runs a command with {@code --json}, and throws if it fails. */
  Answer run(Object... arguments) throws IOException, InterruptedException {
    Child child =
        start(Stream.concat(Stream.of(arguments).map(String::valueOf), Stream.of("--json")));
    return new Answer(JSON.readTree(child.output()), child.seconds());
  }

  private Child start(Stream<String> arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(prefix);
    command.add(root.resolve("trail").toString());
    arguments.forEach(command::add);
    return Child.run(root, command);
  }
}
