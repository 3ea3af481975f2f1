package org.decisiontrail.jdbc.sql;

import java.sql.Connection;
import java.sql.SQLException;
import org.decisiontrail.InvalidInputException;

/** Tells the two databases apart. */
public final class Databases {
  public static final String SQLITE = "SQLite";
  public static final String POSTGRESQL = "PostgreSQL";

  private Databases() {}

  public static void require(String wanted, Connection connection) throws SQLException {
    String product = product(connection);
    if (!product.equals(wanted)) {
      throw new InvalidInputException("the connection is to " + product + ", not to " + wanted);
    }
  }

  public static String product(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseProductName();
  }
}
