package org.decisiontrail.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.decisiontrail.StorageException;
import org.decisiontrail.core.Trail;
import org.decisiontrail.jdbc.testing.ChildJvm;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteClassLoaderTest {
  @TempDir Path folder;

  @Test
  void aSecondCopyOfTheDriverIsRefusedUntilTheFileIsClosed() throws Exception {
    Path file = folder.resolve("trail.db");
    Path link = Files.createSymbolicLink(folder.resolve("link.db"), file);
    try (URLClassLoader other = loader(false)) {
      try (Trail trail = Trail.on(SqliteStore.openOrCreate(file))) {
        for (String way : List.of("open", "openOrCreate", "openReadOnly")) {
          assertThatThrownBy(() -> open(other, way, link))
              .cause()
              .hasMessageContainingAll("another class loader", "both share");
        }
        trail.append(Thoughts.numbered(0));
      }
      AutoCloseable theirs = open(other, "open", link);
      assertThatThrownBy(() -> SqliteStore.openReadOnly(file))
          .hasMessageContaining("another class loader");
      theirs.close();
      SqliteStore.open(file).close();
    }
  }

  @Test
  void twoCopiesOfTheLibraryShareOneDriver() throws Exception {
    Path file = folder.resolve("trail.db");
    try (URLClassLoader other = loader(true);
        Trail trail = Trail.on(SqliteStore.openOrCreate(file))) {
      AutoCloseable theirs = open(other, "open", file);
      assertThat(theirs).isNotInstanceOf(SqliteStore.class);
      theirs.close();
      trail.append(Thoughts.numbered(0));
    }
  }

  @Test
  @Tag("slow")
  void anUnusableTemporaryFolderIsNamedWithTheWayOut() throws Exception {
    Path missing = Files.createFile(folder.resolve("plain")).resolve("tmp");
    try (ChildJvm child =
        ChildJvm.start(
            ChildJvm.command(
                List.of("-Djava.io.tmpdir=" + missing),
                OpensTwice.class,
                folder.resolve("trail.db").toString()))) {
      assertThat(child.finish())
          .hasSize(2)
          .allSatisfy(
              line ->
                  assertThat(line).contains(missing.toString(), "noexec", "-Dorg.sqlite.tmpdir"));
    }
    assertThat(folder.toFile().list()).containsExactly("plain");
  }

  static final class OpensTwice {
    public static void main(String[] arguments) {
      for (int i = 0; i < 2; i++) {
        try {
          SqliteStore.openOrCreate(Path.of(arguments[0])).close();
        } catch (StorageException e) {
          System.out.println(e.getMessage());
        }
      }
    }
  }

  private static AutoCloseable open(ClassLoader loader, String way, Path file) throws Exception {
    return (AutoCloseable)
        loader.loadClass(SqliteStore.class.getName()).getMethod(way, Path.class).invoke(null, file);
  }

  private static URLClassLoader loader(boolean sharesDriver) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        return sharesDriver && name.startsWith("org.sqlite.")
            ? Class.forName(name)
            : super.findClass(name);
      }
    };
  }
}
