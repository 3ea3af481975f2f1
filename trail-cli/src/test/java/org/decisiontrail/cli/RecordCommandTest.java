package org.decisiontrail.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordCommandTest extends CommandFixture {
  private static final String GOOD =
      "{\"type\":\"plan\",\"task_id\":\"t\",\"agent_id\":\"a\",\"content\":\"secret\"}";

  @Test
  void aRecordHasTheFieldsThatWereGivenAndTheHashOfTheFormat() throws Exception {
    Map<String, Object> record =
        trail("record --task t --type DECISION --agent a --id r1 --session s --json hello")
            .fine()
            .json();

    String hashed =
        "{\"content\":\"hello\",\"id\":\"r1\",\"prev_hash\":\"%s\",\"task_id\":\"t\",\"timestamp\":\"%s\",\"type\":\"decision\"}"
            .formatted("0".repeat(64), record.get("timestamp"));
    byte[] hash = MessageDigest.getInstance("SHA-256").digest(hashed.getBytes(UTF_8));
    assertThat(record)
        .containsEntry("agent_id", "a")
        .containsEntry("session_id", "s")
        .containsEntry("hash", HexFormat.of().formatHex(hash));
    assertThat(trail("get r1 --json").json()).isEqualTo(record);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF a\r\n\0 \uFFFD 🙂\n\n"})
  void standardInputIsTakenExactly(String content) {
    record("r1", content);
    assertThat(trail("get r1 --json").json()).containsEntry("content", content);
  }

  @Test
  void contentThatLooksLikeSyntaxStaysText() throws IOException {
    for (String content :
        List.of("@" + write("args", "x"), "${sys:user.name}", "\"quoted\"", "%n")) {
      assertThat(trail("record --task t --type plan --agent a --json {}", content).json())
          .containsEntry("content", content);
    }
    assertThat(trail("record --task t --type plan --agent a --json -- --help").json())
        .containsEntry("content", "--help");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --task t --type Decison --agent a secret        | "type" is "Decison"
          --type plan --agent a secret                    | --task is missing
          --task t --type plan --agent a                  | CONTENT is missing
          --task trail:x --type plan --agent a secret     | "task_id"
          --task t --type plan --agent a --id= secret     | "id"
          --task t --type plan --agent a --prev-hash 1 x  | "prev_hash"
          --task t --type plan --agent a my secret words  | put quotes
          --task t --type plan --agent a -h:secret        | put "--"
          --task t --type plan --agent a --sesion s x     | unknown option --sesion
          --task t --type plan --agent a secret\uFFFD     | standard input
          --from - --task t                               | --from takes every field
          """)
  void badArgumentsAreNamedAndNothingIsCreated(String arguments, String cause) throws IOException {
    assertThat(trail("record " + arguments).fails(2, cause).err()).doesNotContain("secret");
    assertThat(files()).isEmpty();
  }

  @Test
  void standardInputMustBeUtf8AndIsNotReadPastTheLimit() throws IOException {
    String line = "record --task t --type plan --agent a -";
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return 'x';
          }

          @Override
          public int read(byte[] bytes, int offset, int length) {
            Arrays.fill(bytes, offset, offset + length, (byte) 'x');
            return length;
          }
        };
    piped("café".getBytes(ISO_8859_1), line).fails(2, "\"content\"", "not UTF-8");
    piped(endless, line).fails(2, "\"content\"", "16 MiB");
    assertThat(files()).isEmpty();
    piped("x".repeat(16 << 20), line).fine();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "plan"   | "guess"                  | "type"
          "type":"plan", | ''                 | "type" is missing
          "t"      | " "                      | "task_id"
          secret   | secret\\ud800            | "content"
          "a",     | "a","agent_id":"b",      | "agent_id" is given twice
          "a",     | "a","sesion_id":"b",     | "sesion_id"
          "secret" | secret                   | JSON
          """)
  void aBadLineIsNamedAndNothingIsCreated(String from, String to, String cause) throws IOException {
    Run run = piped(GOOD + "\n\n" + GOOD.replace(from, to) + "\n", "record --from -");

    assertThat(run.fails(2, "line 3", cause).err()).doesNotContain("secret");
    assertThat(files()).isEmpty();
  }

  @Test
  void aFileSavedOnWindowsGivesTheSameRecords() throws IOException {
    Path file = write("in.jsonl", "\uFEFF" + GOOD + "\r\n\r\n" + GOOD);
    trail("record --from {}", file).fine("Recorded 2 records in 1 task.");
    trail("record --from {}", folder.resolve("absent")).fails(3, "absent", "no such file");
  }

  @Test
  void aRetryIsSafeAndAConflictNamesItsLineAndWritesNothing() {
    String first = record("r1", "secret").out();
    assertThat(record("r1", "secret").out()).isEqualTo(first);

    String reused = GOOD.replace("\"secret\"", "\"other\",\"id\":\"r1\"");
    piped(GOOD + "\n\n\n" + reused, "record --from -").fails(2, "line 4", "\"id\" \"r1\"");
    trail("record --task t --type plan --agent a --prev-hash {} x", "0".repeat(64))
        .fails(2, "\"prev_hash\" is stale");

    assertThat(trail("list --json").jsonLines()).hasSize(1);
  }

  @Test
  void idsAreTimeOrderedOnlyOnRequest() {
    String line = "record --json --task t --type plan --agent a x";

    assertThat(UUID.fromString((String) trail(line).json().get("id")).version()).isEqualTo(4);
    assertThat(
            UUID.fromString((String) trail(line + " --time-ordered-ids").json().get("id"))
                .version())
        .isEqualTo(7);
  }

  @Test
  void aConflictLeavesNoNewTrail() throws IOException {
    trail("record --task t --type plan --agent a --prev-hash {} x", "1".repeat(64))
        .fails(2, "stale");
    assertThat(files()).isEmpty();
  }

  @Test
  void realAgentRunsAreIntactUntilOneIsEdited() throws SQLException {
    Path sample = Path.of(System.getProperty("trail.testData", ""), "samples/agent-runs.jsonl");
    assumeTrue(Files.exists(sample), "trail.testData has no samples/agent-runs.jsonl");

    trail("record --from {}", sample).fine("Recorded 366 records in 12 tasks.");
    trail("verify").fine("VALID: 366 records in 12 intact tasks.");

    Object edited = trail("list --json").jsonLines().get(200).get("id");
    sql("UPDATE thought_records SET content = content || '.' WHERE seq = 200");
    trail("verify").prints(1, "BROKEN: 1 of 366 records, in 1 of 12 tasks", "record " + edited);
  }
}
