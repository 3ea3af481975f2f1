package org.decisiontrail.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.decisiontrail.testing.Fixtures.vector;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.internal.report.ReportPage;
import org.decisiontrail.internal.report.SavedReport;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final ByteArrayOutputStream out =
      new ByteArrayOutputStream() {
        @Override
        public void close() {
          throw new AssertionError("the stream is the caller's");
        }
      };

  private static SavedReport read(String report) throws IOException {
    return SavedReport.read(new BufferedReader(new StringReader(report)));
  }

  private String report() throws IOException {
    Proof.parse(vector("task-refund-7.json")).writeHtmlTo(out);
    return out.toString(UTF_8);
  }

  @Test
  void anyLineTakenFromThePageOrAddedToItMakesItUnknown() throws IOException {
    String report = report();

    assertThat(read(report.replace("<main>\n", "")).isReleasedPage()).isFalse();
    assertThat(read("x\n" + report).isReleasedPage()).isFalse();
    assertThat(read(report + "x").isReleasedPage()).isFalse();
    assertThat(read(report.strip() + "x").isReleasedPage()).isFalse();
  }

  @Test
  void thisPageIsListedAsReleased() throws IOException {
    String report = report();

    assertThat(read(report)).isEqualTo(new SavedReport(vector("task-refund-7.json"), true));
    assertThat(read('\uFEFF' + report.replace("\n", "\r\n"))).isEqualTo(read(report));
  }

  @Test
  void aReportThatStopsAnywhereBeforeItsEndIsRefused() throws IOException {
    String report = report().strip();

    for (int lost : new int[] {1, 8, 9, 10, 500, report.length() / 2, report.length()}) {
      assertThatThrownBy(() -> read(report.substring(0, report.length() - lost)))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageMatching(".*(cut off|no whole report).*");
    }
  }

  @Test
  void aProofOverTheLimitWritesNothing() {
    assertThatThrownBy(() -> ReportPage.write(proof -> proof.write(new byte[(64 << 20) + 1]), out))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("64 MiB");
    assertThat(out.size()).isZero();
  }
}
