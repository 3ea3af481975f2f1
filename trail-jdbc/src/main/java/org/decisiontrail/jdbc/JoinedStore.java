package org.decisiontrail.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import org.decisiontrail.InvalidInputException;
import org.decisiontrail.spi.Snapshot;
import org.decisiontrail.spi.TrailStore;
import org.decisiontrail.spi.Transaction;

/** A store within its caller's transaction. Each call is a savepoint. */
abstract class JoinedStore implements TrailStore {
  private final Connection connection;
  final Errors errors;

  JoinedStore(Connection connection, String product, Errors errors) {
    this.connection = requireNonNull(connection, "connection");
    this.errors = errors;
    try {
      Databases.require(product, connection);
      requireManualCommit();
    } catch (SQLException e) {
      throw errors.failed("join", e);
    }
  }

  abstract <T> T readIn(Session session, Function<Snapshot, T> work) throws SQLException;

  abstract <T> T writeIn(Session session, Function<Transaction, T> work) throws SQLException;

  @Override
  public final <T> T read(Function<Snapshot, T> work) {
    return inSavepoint("read", session -> readIn(session, work));
  }

  @Override
  public final <T> T write(Function<Transaction, T> work) {
    return inSavepoint("write to", session -> writeIn(session, work));
  }

  @Override
  public final boolean ownsCommit() {
    return false;
  }

  @Override
  public final void close() {}

  private <T> T inSavepoint(String verb, Session.Use<Session, T> work) {
    Session session = new Session(connection);
    try {
      requireTransaction(session);
      session.run("SAVEPOINT trail_joined");
      try {
        T result = work.apply(session);
        session.run("RELEASE trail_joined");
        return result;
      } catch (Throwable failure) {
        // If this fails too, the database has already rolled the whole transaction back.
        Session.closeQuietly(() -> session.run("ROLLBACK TO trail_joined", "RELEASE trail_joined"));
        throw failure;
      }
    } catch (SQLException e) {
      throw errors.failed(verb, e);
    } finally {
      session.release();
    }
  }

  /** Refuses a connection on which no transaction is open. */
  void requireTransaction(Session session) throws SQLException {
    requireManualCommit();
  }

  private void requireManualCommit() throws SQLException {
    if (connection.getAutoCommit()) {
      throw new InvalidInputException(
          "the connection is in autocommit mode, so there is no transaction to join"
              + " (call setAutoCommit(false) first)");
    }
  }
}
