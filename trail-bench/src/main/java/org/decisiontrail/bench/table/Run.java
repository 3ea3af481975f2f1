package org.decisiontrail.bench.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.decisiontrail.bench.report.Table;
import org.jspecify.annotations.Nullable;

/** What the sections of one run share. */
final class Run {
  final Sizes sizes;
  final Path data;
  final Table table;
  private final boolean quick;
  private final Supplier<Optional<String>> postgres;
  private @Nullable NodePeer node;
  private final Optional<Path> releasedJar;
  private @Nullable Launcher released;
  private boolean failed;

  Run(Options options, Supplier<Optional<String>> postgres) {
    this.postgres = postgres;
    quick = options.quick;
    Sizes usual = quick ? Sizes.QUICK : Sizes.FULL;
    sizes = usual.withRounds(options.rounds.orElse(usual.rounds()));
    releasedJar = options.released;
    data = options.data;
    table = new Table(!quick, row -> System.err.writeBytes(row.getBytes(UTF_8)));
  }

  Rounds rounds() {
    return new Rounds(sizes.rounds());
  }

  Optional<NodePeer> node() throws IOException, InterruptedException {
    if (node == null) {
      Optional<String> version = NodePeer.version();
      if (version.isEmpty()) {
        skip("the rows against Node, because node is not on the PATH");
        return Optional.empty();
      }
      node = NodePeer.install(data.resolve("peer-" + version.get()));
      table.note(
          "Node "
              + version.get()
              + " runs interop/peer on better-sqlite3 "
              + node.driverVersion()
              + ", in a new process each round. Its times leave out its start-up, except as a"
              + " whole process.");
    }
    return Optional.of(node);
  }

  Optional<Launcher> released() throws IOException, InterruptedException {
    if (released == null) {
      if (!Release.isInHistory()) {
        skip("the rows against " + Release.NAME + ", because git does not have its commit");
        return Optional.empty();
      }
      released = Release.install(data, releasedJar);
      table.note(Release.NAME + " is that release's own jar and launcher, on files of its own.");
    }
    return Optional.of(released);
  }

  Optional<String> postgres() {
    Optional<String> url = postgres.get();
    if (url.isEmpty()) {
      skip("the rows on PostgreSQL, because its initdb was not found");
    }
    return url;
  }

  /** With a quick run's little data this is a defect, and not a missed target. */
  void outOfMemory(String work) {
    if (quick) {
      fail(work + " ran out of memory");
    }
  }

  void fail(String why) {
    failed = true;
    table.note("**Failed:** " + why);
  }

  boolean failed() {
    return failed;
  }

  private void skip(String what) {
    if ("true".equals(System.getenv("CI"))) {
      fail("CI is true, and yet it had to skip " + what + ".");
    } else {
      table.note("**Skipped:** " + what + ".");
    }
  }
}
