package org.decisiontrail.jdbc.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Random;
import org.decisiontrail.core.Anchor;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.TrailPrivateKey;

/**
 * A process to be killed or traced. It takes one command a line, and reports each step in one write
 * to its standard output, so that a kill cannot leave half a report.
 */
final class Worker {
  static final int FLOOD_THREADS = 4;

  private static final OutputStream OUT = new FileOutputStream(FileDescriptor.out);

  private Worker() {}

  /** Takes the trail's location, then a change's folder, or a signer's key file and anchor. */
  public static void main(String[] args) throws IOException {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          Runtime.getRuntime().halt(1);
        });
    try (Trail trail = Trail.on(Stores.open(args[0]))) {
      BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        String[] words = line.split(" ", 2);
        switch (words[0]) {
          case "append" -> append(trail, Batch.parse(words[1]));
          case "flood" -> flood(trail, words[1]);
          case "change" -> change(trail, Change.valueOf(words[1]), Path.of(args[1]));
          case "read" -> report("read " + trail.tasks().size());
          case "sign" -> sign(trail, Path.of(args[1]), Path.of(args[2]));
          default -> throw new IllegalArgumentException(line);
        }
      }
    }
  }

  private static boolean append(Trail trail, Batch batch) {
    report(Outcome.Kind.UNANSWERED + "|" + batch.text() + "|");
    Outcome outcome = Outcome.ofAppend(trail, batch);
    report(outcome.kind() + "|" + batch.text() + "|" + outcome.detail().replace('\n', ' '));
    return outcome.isAcknowledged();
  }

  private static void change(Trail trail, Change change, Path files) {
    report("changing");
    report("changed " + change.make(trail, files).kind());
  }

  private static void flood(Trail trail, String prefix) {
    for (int thread = 0; thread < FLOOD_THREADS; thread++) {
      String name = prefix + "-" + thread + "-";
      new Thread(
              () -> {
                Random random = new Random(name.hashCode());
                int count = 0;
                while (append(trail, Batch.random(name + count, random))) {
                  count++;
                }
              })
          .start();
    }
  }

  private static void sign(Trail trail, Path key, Path file) {
    Anchor anchor = Anchor.file(file);
    Anchor reporting =
        new Anchor() {
          @Override
          public Optional<String> load() {
            return anchor.load();
          }

          @Override
          public boolean compareAndSet(Optional<String> expected, String checkpoint) {
            report("replacing");
            return anchor.compareAndSet(expected, checkpoint);
          }
        };
    report("signed " + trail.log().checkpoint(TrailPrivateKey.read(key), reporting).size());
  }

  private static synchronized void report(String line) {
    try {
      OUT.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
