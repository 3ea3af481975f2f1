package org.decisiontrail.scripted;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import org.decisiontrail.Query;
import org.decisiontrail.ThoughtRecord;
import org.decisiontrail.core.TrailReader;

/** Reads stored steps with Jackson alone, so that no test takes the library's word for them. */
public final class Transcript {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> SHOWN =
      List.of("step", "role", "tool", "call_id", "arguments", "text", "calls", "finish", "failed");

  private Transcript() {}

  public static List<String> of(TrailReader trail, String task) {
    return trail.list(Query.task(task)).stream().map(Transcript::line).toList();
  }

  public static JsonNode json(ThoughtRecord record) {
    try {
      return JSON.readTree(record.content().orElseThrow());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String line(ThoughtRecord record) {
    JsonNode step = json(record);
    return SHOWN.stream()
        .filter(step::has)
        .map(
            field ->
                step.get(field).isTextual()
                    ? step.get(field).asText()
                    : field + "=" + step.get(field))
        .collect(Collectors.joining(" | ", record.type() + " ", ""));
  }
}
