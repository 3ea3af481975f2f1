package org.decisiontrail.cli.command;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.decisiontrail.TrailException;
import org.decisiontrail.cli.terminal.ExitStatus;
import org.decisiontrail.cli.terminal.Terminal;
import org.decisiontrail.cli.terminal.Words;
import org.decisiontrail.core.TrailPrivateKey;
import org.decisiontrail.core.TrailPublicKey;
import org.decisiontrail.internal.shared.Printable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "keygen", description = "Make a signing key and its public key. Never overwrites.")
@SuppressWarnings("NullAway.Init")
final class KeygenCommand extends Subcommand {
  @Option(
      names = "--name",
      paramLabel = "ORIGIN",
      required = true,
      description = "The trail's name, such as example.com/payments. To rotate, use it again.")
  String name;

  @Option(
      names = "--out",
      paramLabel = "PREFIX",
      description = "Writes PREFIX.key, for its owner only, and PREFIX.pub.")
  @Nullable String given;

  @Option(
      names = "--from-pem",
      paramLabel = "FILE",
      description =
          "Write only the .pub, of an Ed25519 public key that is kept elsewhere, as in a KMS. Without --out it goes beside FILE.")
  @Nullable Path pemFile;

  KeygenCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  public ExitStatus run() throws IOException {
    refuseIf(given == null && pemFile == null, "--out is missing; give it, or --from-pem");
    String prefix =
        given != null ? given : requireNonNull(pemFile).toString().replaceFirst("(?i)\\.pem$", "");
    refuseIf(
        prefix.isEmpty() || prefix.endsWith("/"),
        "--out is the start of two file names, such as keys/payments");
    Path publicFile = Path.of(prefix + ".pub");
    if (pemFile == null) {
      generate(Path.of(prefix + ".key"), publicFile);
    } else {
      TrailPublicKey key = TrailPublicKey.of(name, PemKey.read(pemFile));
      key.write(publicFile);
      show(key, publicFile, null);
    }
    return ExitStatus.FINE;
  }

  private void generate(Path privateFile, Path publicFile) throws IOException {
    for (Path file : List.of(privateFile, publicFile)) {
      refuseIf(
          Files.exists(file, LinkOption.NOFOLLOW_LINKS),
          Words.file(file) + " exists already, and a key is never overwritten");
    }
    TrailPrivateKey key = TrailPrivateKey.generate(name);
    key.write(privateFile);
    try {
      key.publicKey().write(publicFile);
    } catch (TrailException e) {
      Files.delete(privateFile);
      throw e;
    }
    show(key.publicKey(), publicFile, privateFile);
  }

  private void show(TrailPublicKey key, Path publicFile, @Nullable Path privateFile) {
    if (json) {
      Map<String, Object> fields =
          new HashMap<>(Map.of("public_key", key.text(), "public_key_file", publicFile.toString()));
      ifGiven(privateFile, file -> fields.put("private_key_file", file.toString()));
      out.json(fields);
      return;
    }
    ifGiven(
        privateFile,
        file ->
            out.line(
                "Wrote " + Words.file(file) + ". Keep it from whoever can write to the database."));
    out.line("Wrote " + Words.file(publicFile) + ". Give it to whoever verifies:");
    out.line("  " + Printable.escape(key.text()));
  }
}
