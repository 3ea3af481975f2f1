package org.decisiontrail.jdbc.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A real PostgreSQL server on loopback, made from the machine's own programs in a temporary folder.
 * Every role is trusted, except {@link #PASSWORD_ROLE}. It needs the driver on the class path. The
 * system property {@code trail.postgresBin} chooses the folder of the programs.
 */
public final class PostgresServer implements AutoCloseable {
  /** A role that must give its password. A test that wants it creates it. */
  public static final String PASSWORD_ROLE = "guarded";

  static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final Optional<Path> PROGRAMS = findPrograms();
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static PostgresServer shared;

  private final Path folder;
  private final Path data;
  private final Thread cleanUp = new Thread(this::destroy);
  private int port;

  private PostgresServer() {
    try {
      folder = Files.createTempDirectory("trail-postgres");
      if (ROOT) {
        Files.setOwner(
            folder,
            folder
                .getFileSystem()
                .getUserPrincipalLookupService()
                .lookupPrincipalByName("postgres"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    data = folder.resolve("data");
    Runtime.getRuntime().addShutdownHook(cleanUp);
  }

  /** Returns whether the machine has PostgreSQL's programs. */
  public static boolean isAvailable() {
    return PROGRAMS.isPresent();
  }

  /** Skips the running test without PostgreSQL's programs, or fails it if CI is true. */
  public static void assumeAvailable() {
    if (!isAvailable()) {
      skip("PostgreSQL's initdb is neither in /usr/lib/postgresql/*/bin nor on the PATH");
    }
  }

  static void skip(String why) {
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(why);
    }
    System.err.println("Skipped: " + why);
    Assumptions.abort(why);
  }

  /** Returns one server for the whole JVM. Do not crash or close it. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts a server of its own, with settings such as {@code "synchronous_commit = off"}. */
  public static PostgresServer start(String... settings) {
    assumeAvailable();
    PostgresServer server = new PostgresServer();
    server.program("initdb", "-U", "postgres", "-E", "UTF8", "--locale=C", "-A", "trust", "-N");
    server.write(
        "pg_hba.conf",
        StandardOpenOption.TRUNCATE_EXISTING,
        "host all " + PASSWORD_ROLE + " 127.0.0.1/32 scram-sha-256",
        "host all,replication all 127.0.0.1/32 trust");
    server.configure("listen_addresses = '127.0.0.1'", "unix_socket_directories = ''");
    server.configure(settings);
    server.startOnAFreePort();
    return server;
  }

  public int port() {
    return port;
  }

  /** Returns the superuser's URL, to which more parameters can be added with an ampersand. */
  public String url() {
    return url("postgres", "postgres");
  }

  public String url(String database, String role) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=" + role;
  }

  /** Creates an empty schema, and returns its name. */
  public String newSchema() {
    String schema = "trail_" + NAMES.incrementAndGet();
    execute("CREATE SCHEMA " + schema);
    return schema;
  }

  /** Creates an empty schema, and returns a URL whose search path is that schema. */
  public String newSchemaUrl() {
    return url() + "&currentSchema=" + newSchema();
  }

  /** Returns a data source with no pool. */
  public static DataSource dataSource(String url) {
    PGSimpleDataSource dataSource = new PGSimpleDataSource();
    dataSource.setUrl(url);
    return dataSource;
  }

  /** Runs statements as the superuser, each in its own transaction. */
  public void execute(String... statements) {
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Waits, for at most a minute, until a query gives true. */
  public void await(String query) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      while (System.nanoTime() - deadline < 0) {
        try (ResultSet rows = statement.executeQuery(query)) {
          if (rows.next() && rows.getBoolean(1)) {
            return;
          }
        }
        Thread.sleep(20);
      }
    } catch (SQLException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
    throw new IllegalStateException("never true: " + query);
  }

  /** Stops the server with no checkpoint. What it had not written out is lost. */
  public void crash() {
    program("pg_ctl", "stop", "-m", "immediate");
  }

  /** Starts the server again after {@link #crash()}, on the same port, and waits for recovery. */
  public void restart() {
    program("pg_ctl", "start", "-l", folder.resolve("server.log").toString());
  }

  /** Starts a streaming standby. If it is synchronous, this server's commits wait for it. */
  public PostgresServer standby(boolean synchronous) {
    PostgresServer standby = new PostgresServer();
    String source = "host=127.0.0.1 user=postgres port=" + port;
    standby.program("pg_basebackup", "-d", source, "-R", "-N", "-c", "fast");
    standby.startOnAFreePort();
    if (synchronous) {
      execute("ALTER SYSTEM SET synchronous_standby_names = '*'", "SELECT pg_reload_conf()");
    }
    await(
        "SELECT count(*) > 0 FROM pg_stat_replication WHERE state = 'streaming'"
            + (synchronous ? " AND sync_state = 'sync'" : ""));
    return standby;
  }

  /** Makes this standby a primary. */
  public void promote() {
    program("pg_ctl", "promote");
  }

  /** Stops the server, and deletes its files. */
  @Override
  public void close() {
    if (Runtime.getRuntime().removeShutdownHook(cleanUp)) {
      destroy();
    }
  }

  private void destroy() {
    if (Files.exists(data.resolve("postmaster.pid"))) {
      crash();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void startOnAFreePort() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    configure("port = " + port);
    restart();
  }

  private void configure(String... settings) {
    write("postgresql.conf", StandardOpenOption.APPEND, settings);
  }

  private void write(String file, StandardOpenOption how, String... lines) {
    try {
      Files.write(data.resolve(file), List.of(lines), how);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void program(String name, String... arguments) {
    List<String> command = new ArrayList<>();
    if (ROOT) { // PostgreSQL refuses to run as root.
      command.addAll(List.of("runuser", "-u", "postgres", "--"));
    }
    command.addAll(List.of(PROGRAMS.orElseThrow().resolve(name).toString(), "-D", data.toString()));
    command.addAll(List.of(arguments));
    Path output = folder.resolve(name + ".out");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
    try {
      if (builder.start().waitFor() != 0) {
        Path log = folder.resolve("server.log");
        throw new IllegalStateException(
            command
                + ": "
                + Files.readString(output)
                + (Files.exists(log) ? Files.readString(log) : ""));
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Optional<Path> findPrograms() {
    String chosen = System.getProperty("trail.postgresBin");
    if (chosen != null) {
      return Optional.of(Path.of(chosen));
    }
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    Stream<Path> debian =
        Stream.of(versions == null ? new File[0] : versions)
            .sorted(Comparator.reverseOrder())
            .map(version -> version.toPath().resolve("bin"));
    Stream<Path> path =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(Path::of);
    return Stream.concat(debian, path)
        .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
        .findFirst();
  }
}
