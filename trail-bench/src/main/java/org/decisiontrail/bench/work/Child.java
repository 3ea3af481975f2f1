package org.decisiontrail.bench.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that has ended: its status, its standard output, and its time from start to exit. */
public record Child(String name, int status, String printed, double seconds) {
  /** Runs a program. What it says on standard error is passed on. */
  public static Child run(Path folder, List<String> command)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    process.getOutputStream().close();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    int status = process.waitFor();
    return new Child(command.get(0), status, printed, (System.nanoTime() - start) / 1e9);
  }

  /** Runs a class in a new JVM, with this one's class path. */
  public static Child java(List<String> flags, Class<?> main, List<String> arguments)
      throws IOException, InterruptedException {
    return run(
        Path.of("."), javaCommand(System.getProperty("java.class.path"), flags, main, arguments));
  }

  public static List<String> javaCommand(
      String classPath, List<String> flags, Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath, main.getName()));
    command.addAll(arguments);
    return command;
  }

  /** Returns what it printed, or throws if it failed. */
  public String output() {
    Expect.that(status == 0, name + " ended with status " + status + ": " + printed);
    return printed;
  }

  /** Returns the number on each line of its output. */
  public List<Double> numbers() {
    return output().lines().map(Double::valueOf).toList();
  }
}
