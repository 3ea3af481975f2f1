package org.decisiontrail.jdbc.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** An RFC 3161 authority on loopback: {@code openssl ts -reply}, under a root of its own. */
public final class LocalAuthority implements AutoCloseable {
  private static final String CONFIG =
      """
      [req]
      distinguished_name = names
      [names]
      [root]
      basicConstraints = critical,CA:true
      keyUsage = critical,keyCertSign
      [signer]
      keyUsage = critical,digitalSignature
      extendedKeyUsage = critical,timeStamping
      [tsa]
      default_tsa = local
      [local]
      serial = serial
      signer_cert = signer.pem
      signer_key = signer.key
      signer_digest = sha256
      default_policy = 1.2.3.4
      digests = sha1,sha256,sha512
      ess_cert_id_alg = sha256
      """;
  private static final String NEW_CERTIFICATE =
      "req -config openssl.cnf -x509 -days 30 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 ";

  private final Path folder;
  private final HttpServer server;

  private LocalAuthority(Path folder) throws IOException {
    this.folder = Files.createTempDirectory(Files.createDirectories(folder), "authority");
    Files.writeString(this.folder.resolve("openssl.cnf"), CONFIG);
    Files.writeString(this.folder.resolve("serial"), "01\n");
    openssl(NEW_CERTIFICATE + "-extensions root -subj /CN=root -keyout root.key -out root.pem");
    certifySigner("sha256");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            byte[] reply = reply(exchange.getRequestBody().readAllBytes(), "");
            exchange.getResponseHeaders().set("Content-Type", "application/timestamp-reply");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
          }
        });
    server.start();
  }

  /**
   * Starts one with its files under a folder. Without openssl it skips the test, or fails in CI.
   */
  public static LocalAuthority start(Path folder) {
    boolean installed =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(bin -> Files.isExecutable(Path.of(bin, "openssl")));
    if (!installed && "true".equals(System.getenv("CI"))) {
      throw new AssertionError("openssl is not installed");
    }
    assumeTrue(installed, "openssl is not installed");
    try {
      return new LocalAuthority(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public URI url() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
  }

  /** Returns the PEM file of its root. */
  public Path root() {
    return folder.resolve("root.pem");
  }

  /** Gives it a new key, whose certificate the root signs with a digest. */
  public synchronized void certifySigner(String digest) throws IOException {
    openssl(
        NEW_CERTIFICATE
            + "-extensions signer -subj /CN=signer -keyout signer.key -out signer.pem"
            + " -CA root.pem -CAkey root.key -"
            + digest);
  }

  /** Answers a request, with more options for {@code openssl ts -reply}. */
  public synchronized byte[] reply(byte[] request, String options) throws IOException {
    Files.write(folder.resolve("request"), request);
    openssl("ts -reply -config openssl.cnf -queryfile request -out reply " + options);
    return Files.readAllBytes(folder.resolve("reply"));
  }

  /** Runs openssl in the folder of {@link #root}, and returns what it printed. */
  public String openssl(String arguments) throws IOException {
    Process process =
        new ProcessBuilder(("openssl " + arguments).split(" "))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("openssl " + arguments + ": " + output);
    }
    return output;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
