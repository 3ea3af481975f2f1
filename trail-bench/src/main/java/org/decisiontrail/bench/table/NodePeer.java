package org.decisiontrail.bench.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.decisiontrail.bench.work.Child;
import org.decisiontrail.bench.work.Expect;
import org.decisiontrail.bench.work.Workload;

/** A copy of the Node program in interop/peer, with its dependency. */
record NodePeer(Path folder) {
  /** The seconds from opening the file to the end of the work, and those of the whole process. */
  record Times(double work, double process) {}

  private static final ObjectMapper JSON = new ObjectMapper();

  static Optional<String> version() throws InterruptedException {
    try {
      return Optional.of(Child.run(Path.of("."), List.of("node", "--version")).output());
    } catch (IOException notInstalled) {
      return Optional.empty();
    }
  }

  static NodePeer install(Path folder) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    for (String name : List.of("chain.mjs", "package.json")) {
      Path source = Options.ROOT.resolve("interop/peer").resolve(name);
      Files.copy(source, folder.resolve(name), StandardCopyOption.REPLACE_EXISTING);
    }
    Path installed = folder.resolve("installed");
    if (!Files.exists(installed)) {
      System.err.print("(npm install, which takes minutes if it has to compile SQLite) ");
      List<String> npm = List.of("npm", "install", "--no-package-lock", "--no-audit", "--no-fund");
      Files.writeString(installed, Child.run(folder, npm).output());
    }
    return new NodePeer(folder);
  }

  String driverVersion() throws IOException {
    Path manifest = folder.resolve("node_modules/better-sqlite3/package.json");
    return JSON.readTree(manifest.toFile()).required("version").asText();
  }

  Times verify(Path file, long records) throws IOException, InterruptedException {
    return run(records, "verify", file);
  }

  Times write(Path file, int records, Content content, int perTransaction)
      throws IOException, InterruptedException {
    return run(records, "write", file, records, Workload.TASKS, content.length, perTransaction);
  }

  /** Writes tasks shaped as runs, with time-ordered ids, from an index of that workload on. */
  Times writeRuns(Path file, int first, int records, int perTransaction)
      throws IOException, InterruptedException {
    return run(records, "runs", file, records, first, Content.SHORT.length, perTransaction);
  }

  private Times run(long records, Object... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("node", "chain.mjs"));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    Child child = Child.run(folder, command);
    JsonNode result = JSON.readTree(child.output());
    Expect.that(result.path("broken_count").asLong() == 0, "Node found a broken record");
    Expect.records(result.required("record_count").asLong(), records);
    return new Times(result.required("ms").asDouble() / 1e3, child.seconds());
  }
}
