package org.decisiontrail.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.decisiontrail.bench.table.Options;
import org.decisiontrail.bench.table.TableCommand;

/** Runs one command. It exits with 1 if that fails, and with 2 for wrong arguments. */
public final class Main {
  private static final String USAGE =
      """
      usage: bench budget
             bench table [--quick] [--only SECTION,...] [--data FOLDER]
                         [--rounds N] [--released JAR]
             bench jmh [JMH's arguments]""";

  private Main() {}

  public static void main(String[] args) throws Exception {
    System.exit(run(List.of(args), Optional::empty));
  }

  /** The supplier gives the URL of a throw-away PostgreSQL server, if there can be one. */
  static int run(List<String> args, Supplier<Optional<String>> postgres) throws Exception {
    if (args.equals(List.of("budget"))) {
      return Budget.holds() ? 0 : 1;
    }
    if (args.equals(List.of("--help"))) {
      System.out.println(USAGE);
      return 0;
    }
    if (args.isEmpty() || !Set.of("jmh", "table").contains(args.get(0))) {
      System.err.println(USAGE);
      return 2;
    }
    List<String> rest = new ArrayList<>(args.subList(1, args.size()));
    if (args.get(0).equals("jmh")) {
      if (!rest.contains("-foe")) {
        rest.addAll(0, List.of("-foe", "true")); // A wrong result must fail the command.
      }
      org.openjdk.jmh.Main.main(rest.toArray(String[]::new));
      return 0;
    }
    Options options;
    try {
      options = Options.parse(rest);
    } catch (IllegalArgumentException e) {
      System.err.println("bench: " + e.getMessage() + "\n" + USAGE);
      return 2;
    }
    return TableCommand.run(options, postgres) ? 0 : 1;
  }
}
