package org.decisiontrail.bench.table;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The arguments of {@code bench table}. */
public final class Options {
  static final Path ROOT = Path.of(System.getProperty("bench.root", "")).toAbsolutePath();
  static final Path TARGET = ROOT.resolve("trail-bench/target");

  boolean quick;
  Set<Section> sections = EnumSet.allOf(Section.class);
  Path data = TARGET.resolve("data");
  OptionalInt rounds = OptionalInt.empty();
  Optional<Path> released = Optional.empty();

  private Options() {}

  /** Throws IllegalArgumentException, naming the argument, if one is wrong. */
  public static Options parse(List<String> arguments) {
    Options options = new Options();
    for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
      String name = rest.next();
      switch (name) {
        case "--quick" -> options.quick = true;
        case "--data" -> options.data = Path.of(value(name, rest)).toAbsolutePath();
        case "--rounds" -> options.rounds = OptionalInt.of(rounds(value(name, rest)));
        case "--released" -> options.released = Optional.of(jar(value(name, rest)));
        case "--only" ->
            options.sections =
                Splitter.on(',')
                    .trimResults()
                    .splitToStream(value(name, rest))
                    .map(Section::parse)
                    .collect(Collectors.toCollection(TreeSet::new));
        default -> throw new IllegalArgumentException("unknown argument " + name);
      }
    }
    return options;
  }

  private static int rounds(String text) {
    Integer rounds = Ints.tryParse(text);
    if (rounds == null || rounds < 1) {
      throw new IllegalArgumentException("--rounds needs a number of at least 1, not " + text);
    }
    return rounds;
  }

  private static Path jar(String text) {
    Path jar = Path.of(text).toAbsolutePath();
    if (!Files.isRegularFile(jar)) {
      throw new IllegalArgumentException("--released needs a jar, and " + jar + " is not a file");
    }
    return jar;
  }

  private static String value(String name, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new IllegalArgumentException(name + " needs a value");
    }
    return rest.next();
  }
}
