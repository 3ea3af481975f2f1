package org.decisiontrail.bench.table;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import org.decisiontrail.bench.work.Child;
import org.decisiontrail.bench.work.Scratch;

/** The release that is a baseline, taken from this repository's history. */
final class Release {
  static final String NAME = "1.0.0";

  private static final String COMMIT = "758fbb5f181a56a6413a08be90b3d1ac03e82e02";

  private Release() {}

  static boolean isInHistory() throws InterruptedException {
    try {
      return Child.run(Options.ROOT, List.of("git", "cat-file", "-e", COMMIT)).status() == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  /** Unpacks its source once. Its launcher builds the jar there, unless one is given. */
  static Launcher install(Path data, Optional<Path> jar) throws IOException, InterruptedException {
    Path root = data.resolve("release-" + NAME + (jar.isPresent() ? "-given" : ""));
    if (!Files.exists(root)) {
      try (Scratch scratch = new Scratch(data)) {
        String archive = scratch.newFile().toString();
        Path partial = Files.createDirectory(scratch.newFile());
        Child.run(Options.ROOT, List.of("git", "archive", "--format=tar", "-o", archive, COMMIT))
            .output();
        Child.run(partial, List.of("tar", "-xmf", archive)).output();
        Files.move(partial, root, StandardCopyOption.ATOMIC_MOVE);
      }
    }
    if (jar.isPresent()) {
      Files.createDirectories(root.resolve("trail-cli/target"));
      Files.copy(jar.get(), Launcher.jarIn(root), StandardCopyOption.REPLACE_EXISTING);
    }
    return Launcher.built(root);
  }
}
