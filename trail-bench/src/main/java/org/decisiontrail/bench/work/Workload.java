package org.decisiontrail.bench.work;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.ThoughtType;
import org.decisiontrail.core.Chains;

/** The thoughts that the Node peer writes too: tasks in turn, and prose that needs escaping. */
public final class Workload {
  public static final int TASKS = 1000;

  /** Of tasks shaped as runs: how many are live at a time, and the records of each. */
  public static final int LIVE_RUNS = 64;

  public static final int RUN_LENGTH = 30;

  private static final String TEXT =
      "The test \"rounds half up\" fails at café.py:41.\nTry the other branch first. ";
  private static final List<ThoughtType> TYPES = List.of(ThoughtType.values());

  private final IntUnaryOperator taskOf;
  private final String filler;

  /** The length is in characters, of which one in 75 takes two bytes. */
  public Workload(int tasks, int length) {
    this(index -> index % tasks, length);
  }

  private Workload(IntUnaryOperator taskOf, int length) {
    this.taskOf = taskOf;
    // The limit on content is in bytes.
    String text = length == Thought.MAX_CONTENT_BYTES ? TEXT.replace('é', 'e') : TEXT;
    filler = text.repeat(length / text.length() + 1).substring(0, length);
  }

  /** Returns tasks as agents make them: each soon ends, and a new one takes its place. */
  public static Workload runs(int length) {
    return new Workload(Workload::runOf, length);
  }

  private static int runOf(int index) {
    int place = index % LIVE_RUNS;
    int headStart = place * RUN_LENGTH / LIVE_RUNS; // So that they do not all end together.
    return (index / LIVE_RUNS + headStart) / RUN_LENGTH * LIVE_RUNS + place;
  }

  /** Returns the index of the thought that a record was made from. */
  public static int indexOf(ThoughtRecord record) {
    String content = record.content().orElseThrow();
    return Integer.parseInt(content, 0, content.indexOf(' '), 10);
  }

  public static String taskId(int task) {
    return "task-" + task;
  }

  public Thought thought(int index) {
    return start(index).build();
  }

  public List<Thought> thoughts(int from, int to) {
    return IntStream.range(from, to).mapToObj(this::thought).toList();
  }

  /** Returns the records of one task, linked in memory. */
  public static List<ThoughtRecord> chain(int records, int length) {
    Workload workload = new Workload(1, length);
    List<ThoughtRecord> chain = new ArrayList<>();
    String head = ThoughtRecord.ZERO_HASH;
    for (int i = 0; i < records; i++) {
      Thought thought = workload.start(i).id(UUID.randomUUID().toString()).prevHash(head).build();
      chain.add(Chains.createRecord(thought, Instant.now()));
      head = chain.get(i).hash();
    }
    return chain;
  }

  private Thought.Builder start(int index) {
    String number = index + " ";
    return Thought.builder()
        .type(TYPES.get(index % TYPES.size()))
        .taskId(taskId(taskOf.applyAsInt(index)))
        .agentId("agent")
        .content(number + filler.substring(0, filler.length() - number.length()));
  }
}
