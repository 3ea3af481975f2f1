package org.decisiontrail.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Predicate;
import javax.sql.DataSource;

final class Pools {
  private Pools() {}

  static HikariDataSource of(String url, int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(0);
    return pool;
  }

  /** Returns a pool of one connection that, unlike a real pool, resets nothing. */
  static DataSource lending(Connection connection) {
    return lending(connection, method -> false);
  }

  /** Returns such a pool, whose connection fails in the methods that are chosen by name. */
  static DataSource lending(Connection connection, Predicate<String> fails) {
    Connection unclosed =
        proxy(
            Connection.class,
            (self, method, arguments) -> {
              if (fails.test(method.getName())) {
                throw new SQLException("made to fail");
              }
              try {
                return method.getName().equals("close")
                    ? null
                    : method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
    return proxy(DataSource.class, (self, method, arguments) -> unclosed);
  }

  static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Pools.class.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
