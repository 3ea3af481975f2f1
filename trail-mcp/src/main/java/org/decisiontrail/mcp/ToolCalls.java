package org.decisiontrail.mcp;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.JsonForm;
import org.decisiontrail.Query;
import org.decisiontrail.Report;
import org.decisiontrail.TaskReport;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.ThoughtType;
import org.decisiontrail.TrailReport;
import org.decisiontrail.VerificationResult;
import org.decisiontrail.core.Trail;
import org.decisiontrail.core.VerifyOptions;
import org.decisiontrail.internal.shared.ThoughtJson;

/** What each tool does: read its arguments, call the trail, and give the shared JSON form. */
final class ToolCalls {
  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?[0-9]{1,1000}(\\.0+)?");

  private final Trail trail;
  private final Supplier<VerifyOptions> options;

  ToolCalls(Trail trail, Supplier<VerifyOptions> options) {
    this.trail = trail;
    this.options = options;
  }

  Map<String, ?> record(Map<String, Object> arguments, Room room) {
    ThoughtRecord record = trail.append(ThoughtJson.read(arguments));
    return Map.of("record", RecordPage.fit(record, room.beside(Map.of("record", Map.of()))));
  }

  Map<String, ?> list(Map<String, Object> arguments, Room room) {
    return RecordPage.list(trail, query(arguments), room);
  }

  Map<String, ?> verifyChain(Map<String, Object> arguments, Room room) {
    Optional<String> taskId = taskId(arguments);
    long start = System.nanoTime();
    if (taskId.isPresent()) {
      TaskReport report = trail.verifyTask(taskId.get());
      return Verdicts.fit(
          verdict(JsonForm.of(report.chain()), report.chain(), report, start), room);
    }
    TrailReport report = trail.verify();
    return Verdicts.fit(verdict(JsonForm.chainsOf(report), report.chains(), report, start), room);
  }

  Map<String, ?> verifyTrail(Room room) {
    return Verdicts.fit(JsonForm.summaryOf(trail.verify(options.get())), room);
  }

  private static Map<String, Object> verdict(
      Map<String, Object> json, VerificationResult chains, Report report, long start) {
    json.put("total_records", chains.recordCount());
    json.put("latency_ms", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    if (!report.valid()) {
      json.put("findings", JsonForm.findingsOf(report));
    }
    return json;
  }

  /** No task is blank, so a blank one would be found valid and empty whatever the trail held. */
  private static Optional<String> taskId(Map<String, Object> arguments) {
    return ThoughtJson.text(arguments, "task_id")
        .filter(
            id -> !id.chars().allMatch(c -> Character.isSpaceChar(c) || Character.isWhitespace(c)));
  }

  private static Query query(Map<String, Object> arguments) {
    Query.Builder query = Query.builder();
    taskId(arguments).ifPresent(query::taskId);
    ThoughtJson.text(arguments, "type").map(ThoughtType::parse).ifPresent(query::type);
    ThoughtJson.text(arguments, "after").ifPresent(query::after);
    Optional.ofNullable(arguments.get("limit")).map(ToolCalls::limit).ifPresent(query::limit);
    Optional.ofNullable(arguments.get("newest_first"))
        .map(ToolCalls::newestFirst)
        .ifPresent(query::newestFirst);
    return query.build();
  }

  /** The casts saturate, where longValue() would wrap. */
  private static long limit(Object value) {
    if (value instanceof Number number && number.doubleValue() % 1 == 0) {
      return (long) number.doubleValue();
    } else if (value instanceof String text && WHOLE_NUMBER.matcher(text).matches()) {
      return (long) Double.parseDouble(text);
    }
    throw new InvalidInputException("\"limit\" is not a whole number");
  }

  private static boolean newestFirst(Object value) {
    if (value instanceof Boolean flag) {
      return flag;
    } else if (value instanceof String text && text.matches("(?i)true|false")) {
      return Boolean.parseBoolean(text);
    }
    throw new InvalidInputException("\"newest_first\" is not true or false");
  }
}
