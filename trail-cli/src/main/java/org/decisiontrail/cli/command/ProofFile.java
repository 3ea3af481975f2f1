package org.decisiontrail.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.decisiontrail.core.ConsistencyProof;
import org.decisiontrail.core.Proof;
import org.decisiontrail.internal.shared.FileErrors;
import org.decisiontrail.internal.shared.SavedText;
import org.jspecify.annotations.Nullable;

/** A file that holds a proof of any kind. */
final class ProofFile {
  private static final Pattern CONSISTENCY = Pattern.compile("\uFEFF?\\s*old ");
  private static final int START_BYTES = 1024;
  private static final int MAX_PIPED_BYTES = 256 << 20;

  private final Path file;

  /** The whole of a pipe, which cannot be read twice. A file is streamed, in far less memory. */
  private final @Nullable String piped;

  ProofFile(Path file) {
    this.file = file;
    piped = Files.isRegularFile(file) ? null : SavedText.read(file, MAX_PIPED_BYTES, text -> text);
  }

  boolean isOfConsistency() {
    return CONSISTENCY.matcher(piped == null ? start() : piped).lookingAt();
  }

  ConsistencyProof ofConsistency() {
    return piped == null
        ? ConsistencyProof.read(file)
        : SavedText.naming(file, () -> ConsistencyProof.parse(requireNonNull(piped)));
  }

  Proof ofRecords() {
    return piped == null
        ? Proof.read(file)
        : SavedText.naming(file, () -> Proof.parse(requireNonNull(piped)));
  }

  private String start() {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(START_BYTES), UTF_8);
    } catch (IOException e) {
      throw FileErrors.cannot("read", file, e);
    }
  }
}
