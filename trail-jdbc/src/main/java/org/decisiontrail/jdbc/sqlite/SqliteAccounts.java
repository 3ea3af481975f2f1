package org.decisiontrail.jdbc.sqlite;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.decisiontrail.jdbc.sql.Session;

/**
 * Keeps accounts that share a database out of each other's way. SQLite gives the files beside it
 * the database's mode, but the owner and group of whoever comes first.
 */
public final class SqliteAccounts {
  private static final List<String> SIDE_FILES = List.of("-wal", "-shm");
  private static final Path THIS_PROCESS = Path.of("/proc/self");

  private SqliteAccounts() {}

  public static boolean mayWrite(SqliteFile file) {
    return Files.isWritable(file.path())
        && (mayWriteFolder(file) || Files.exists(file.sibling("-shm")));
  }

  /** Returns whether side files made by this account would be the owner's, as root's are. */
  static boolean makesOwnersFiles(SqliteFile file) {
    return Files.isWritable(file.path())
        && mayWriteFolder(file)
        && (!hasOwners(file) || isOurs(file.path()) || isRoot());
  }

  /** Gives the side files the database's group, so that all who may use it may use them. */
  static void shareSideFiles(SqliteFile file) {
    if (hasOwners(file)) {
      for (String suffix : SIDE_FILES) {
        Session.closeQuietly(
            () -> {
              Object group = Files.getAttribute(file.path(), "unix:gid");
              if (!group.equals(Files.getAttribute(file.sibling(suffix), "unix:gid"))) {
                Files.setAttribute(
                    file.sibling(suffix), "unix:gid", group, LinkOption.NOFOLLOW_LINKS);
              }
            });
      }
    }
  }

  /** SQLite makes a log even to read, if the last writer removed its own a moment before. */
  static void removeStrayLog(SqliteFile file) {
    Path log = file.sibling("-wal");
    if (hasOwners(file)
        && !Files.isWritable(file.path())
        && !isOurs(file.path())
        && isOurs(log)
        && !file.hasWalContent()) {
      Session.closeQuietly(() -> Files.deleteIfExists(log));
    }
  }

  /** Returns a side file that this account cannot write, if there is one. */
  static Optional<Path> forbiddenSideFile(SqliteFile file) {
    return SIDE_FILES.stream()
        .map(file::sibling)
        .filter(side -> Files.exists(side) && !Files.isWritable(side))
        .findFirst();
  }

  private static boolean mayWriteFolder(SqliteFile file) {
    return Files.isWritable(requireNonNull(file.path().getParent()));
  }

  private static boolean hasOwners(SqliteFile file) {
    return file.path().getFileSystem().supportedFileAttributeViews().contains("unix");
  }

  private static boolean isOurs(Path path) {
    try {
      return Files.getOwner(path).getName().equals(account());
    } catch (IOException e) {
      return false;
    }
  }

  private static boolean isRoot() {
    return account().equals("root");
  }

  private static String account() {
    try {
      return Files.getOwner(THIS_PROCESS).getName(); // Also for an account that has no name.
    } catch (IOException e) {
      return System.getProperty("user.name");
    }
  }
}
