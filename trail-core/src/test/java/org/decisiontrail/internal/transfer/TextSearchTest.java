package org.decisiontrail.internal.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextSearchTest {
  private static boolean mayHold(byte[] json) throws IOException {
    return TextSearch.mayHold(new ByteArrayInputStream(json), "trail:erasures");
  }

  /** Each character stands for a byte; the last three are overlong UTF-8. */
  @ParameterizedTest(name = "{index}")
  @ValueSource(
      strings = {
        "trail:erasures",
        "trail\\u003Aerasures",
        "trail:erasure\\u0073",
        "trail\300\272erasures",
        "trail:\301\245rasures",
        "trail:\340\201\245rasures"
      })
  void aSpellingIsFoundWhereverAChunkEnds(String spelling) throws IOException {
    for (int before = -25; before < 3; before++) {
      for (int chunks = 1; chunks <= 2; chunks++) {
        String json = " ".repeat(chunks * TextSearch.CHUNK_BYTES + before) + '"' + spelling + '"';
        assertThat(mayHold(json.getBytes(ISO_8859_1))).as("at %d", before).isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16", "UTF-16LE", "UTF-32BE", "UTF-32LE"})
  void aWideEncodingIsNeverRuledOut(String encoding) throws IOException {
    assertThat(mayHold("\"trail:erasures\"".getBytes(Charset.forName(encoding)))).isTrue();
  }

  @Test
  void otherTextAndOtherEscapesAreRuledOut() throws IOException {
    String line = "{\"a\":\"trail: erasures \\n \\\" \\/ \\u003c \\u00e9 \\u0001 é ก\"}\n";
    assertThat(mayHold(line.repeat(5000).getBytes(UTF_8))).isFalse();
    assertThat(mayHold(new byte[0])).isFalse();
  }
}
