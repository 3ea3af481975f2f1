package org.decisiontrail.internal.shared;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.Thought;
import org.decisiontrail.ThoughtType;

/** The JSON form of a thought, as the command and the MCP tool take it. */
@SuppressWarnings("exports")
public final class ThoughtJson {
  private static final Set<String> FIELDS =
      Set.of("type", "task_id", "agent_id", "content", "session_id", "id", "prev_hash");

  /** A thought, and the line of the file where it starts. */
  public record Line(int number, Thought thought) {}

  private ThoughtJson() {}

  /** Returns the thought that these fields give. An unknown field is refused, not dropped. */
  public static Thought read(Map<String, ?> fields) {
    for (String name : fields.keySet()) {
      if (!FIELDS.contains(name)) {
        throw new InvalidInputException(unknown(name));
      }
    }
    Thought.Builder thought =
        Thought.builder()
            .type(ThoughtType.parse(requiredText(fields, "type")))
            .taskId(requiredText(fields, "task_id"))
            .agentId(requiredText(fields, "agent_id"))
            .content(requiredText(fields, "content"));
    text(fields, "session_id").ifPresent(thought::sessionId);
    text(fields, "id").ifPresent(thought::id);
    text(fields, "prev_hash").ifPresent(thought::prevHash);
    return thought.build();
  }

  /** Returns every thought of a file, or refuses it with the line and the field at fault. */
  public static List<Line> readAll(InputStream in) throws IOException {
    List<Line> lines = new ArrayList<>();
    ObjectReader.read(
        in,
        FIELDS,
        new ObjectReader.Visitor() {
          @Override
          public boolean object(Map<String, Object> fields, int line) {
            try {
              return lines.add(new Line(line, read(fields)));
            } catch (InvalidInputException e) {
              throw new InvalidInputException("line " + line + ": " + e.getMessage());
            }
          }

          @Override
          public void unknownField(String name, int line) {
            throw new InvalidInputException("line " + line + ": " + unknown(name));
          }
        });
    return lines;
  }

  /** Returns a field that must be a string if it is there. Null counts as left out. */
  public static Optional<String> text(Map<String, ?> fields, String name) {
    Object value = fields.get(name);
    if (value != null && !(value instanceof String)) {
      throw new InvalidInputException('"' + name + "\" is not a string");
    }
    return Optional.ofNullable((String) value);
  }

  private static String requiredText(Map<String, ?> fields, String name) {
    return text(fields, name)
        .orElseThrow(() -> new InvalidInputException('"' + name + "\" is missing"));
  }

  private static String unknown(String name) {
    return "unknown field "
        + Printable.quote(name)
        + "; expected type, task_id, agent_id, content, and optionally id, session_id, prev_hash";
  }
}
