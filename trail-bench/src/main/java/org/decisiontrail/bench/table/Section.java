package org.decisiontrail.bench.table;

import java.util.List;
import java.util.Locale;
import org.decisiontrail.bench.work.Dataset;

/** The parts of the table, in order. */
enum Section {
  RECORD,
  VERIFY,
  LOOKUP,
  SEARCH,
  ADAPTER,
  GROWTH,
  ERASE,
  TRANSFER,
  RECOVER,
  LAUNCH,
  FLOOD,
  WITNESS,
  APPEND,
  POSTGRES,
  BATCH,
  SCALE,
  MEMORY,
  HASH;

  static Section parse(String name) {
    for (Section section : values()) {
      if (section.name().equalsIgnoreCase(name)) {
        return section;
      }
    }
    throw new IllegalArgumentException(
        "unknown section \"" + name + "\"; expected one of " + List.of(values()));
  }

  void run(Run run) throws Exception {
    switch (this) {
      case RECORD -> Recording.run(run);
      case LOOKUP -> Lookups.run(run);
      case SEARCH -> Searches.run(run);
      case ADAPTER -> Adapters.run(run);
      case ERASE -> Erasing.run(run);
      case TRANSFER -> Commands.transfer(run);
      case RECOVER -> Commands.recover(run);
      case LAUNCH -> Commands.record(run);
      case WITNESS -> SilentWitnesses.run(run);
      case FLOOD -> Flood.run(run);
      case HASH -> Hashing.run(run);
      case VERIFY -> Verifying.run(run);
      case SCALE -> Heaps.scale(run);
      case MEMORY -> Heaps.memory(run);
      case APPEND -> SqliteAppends.run(run);
      case POSTGRES -> PostgresAppends.run(run);
      case BATCH -> Batches.run(run);
      case GROWTH -> Growth.run(run);
    }
  }

  /** Returns the generated files that it reads. */
  List<Dataset> datasets(Sizes sizes) {
    return switch (this) {
      case HASH, APPEND, POSTGRES, LAUNCH, FLOOD, WITNESS, SEARCH, ADAPTER -> List.of();
      case RECORD, LOOKUP, TRANSFER, RECOVER -> List.of(sizes.runs());
      case ERASE -> List.of(sizes.tenthOfRuns(), sizes.runs());
      case VERIFY, BATCH -> List.of(sizes.trail(Content.SHORT), sizes.trail(Content.LONG));
      case SCALE -> List.of(sizes.trail(Content.SHORT), sizes.tenfold());
      case MEMORY -> List.of(sizes.oneRecordTasks(), sizes.largestRecords());
      case GROWTH -> List.of(sizes.tenth(), sizes.trail(Content.SHORT));
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
