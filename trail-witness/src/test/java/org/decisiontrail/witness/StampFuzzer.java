package org.decisiontrail.witness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.UntrustedException;
import org.decisiontrail.core.TimeStampVerifier;

/** Feeds the stamp reader any bytes. Only our input errors may come out, and no other time. */
public final class StampFuzzer {
  static final Path SEEDS = Path.of("src/test/resources/stamp");
  private static final TimeStampVerifier VERIFIER =
      Rfc3161.verifier(SEEDS.resolve("local.chain.pem"));

  private StampFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    accepts(input);
  }

  static boolean accepts(byte[] input) throws IOException {
    try {
      assertThat(VERIFIER.verify(input, Files.readAllBytes(SEEDS.resolve("local.data"))))
          .isEqualTo("2026-12-26T10:25:32Z");
      return true;
    } catch (InvalidInputException | UntrustedException expected) {
      return false;
    }
  }
}
