package org.decisiontrail.jdbc.sqlite;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.decisiontrail.jdbc.sql.Session;

/**
 * How SQLite understands a table. It asks by PRAGMA statements, since a table in the file can take
 * the name of a pragma's function.
 */
final class SqliteCatalog {
  /** A comment, a quoted text or name, a word, or any other character. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*|/\\*.*?(?:\\*/|\\z)|'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^]]*]|[\\w$\\P{ASCII}]+|.",
          Pattern.DOTALL);

  record Field(String affinity, boolean inPrimaryKey, boolean generated) {}

  /** In the key, an expression or a column under another collation is an empty name. */
  record Index(String name, boolean unique, boolean primary, boolean partial, List<String> key) {
    boolean isWholeOn(String... columns) {
      return !partial && key.equals(List.of(columns));
    }
  }

  private final Session session;

  SqliteCatalog(Session session) {
    this.session = session;
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** Returns "table", "view", "virtual", "shadow" or "missing". */
  String kind(String table) throws SQLException {
    return pragma("table_list", table, row -> row.getString("type")).stream()
        .findFirst()
        .orElse("missing");
  }

  /** Returns the columns, by their names in lower case. */
  Map<String, Field> fields(String table) throws SQLException {
    return pragma(
            "table_xinfo",
            table,
            row ->
                Map.entry(
                    lower(row.getString("name")),
                    new Field(
                        affinity(row.getString("type")),
                        row.getInt("pk") > 0,
                        row.getInt("hidden") > 0)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  List<Index> indexes(String table) throws SQLException {
    return pragma(
        "index_list",
        table,
        row ->
            new Index(
                row.getString("name"),
                row.getBoolean("unique"),
                row.getString("origin").equals("pk"),
                row.getBoolean("partial"),
                key(row.getString("name"))));
  }

  /** No pragma tells a column's collation, but a union takes it from its first arm. */
  boolean comparesExactly(String table, String column) throws SQLException {
    return session.number(
            "SELECT count(*) FROM (SELECT "
                + column
                + " FROM main."
                + table
                + " WHERE 0 UNION SELECT 'a' UNION SELECT 'A' UNION SELECT 'a ')")
        == 3;
  }

  /** Returns the condition of a partial index, which SQLite has parsed as one expression. */
  String predicate(String index) throws SQLException {
    String sql =
        String.join(
            ";",
            session.texts(
                "SELECT sql FROM main.sqlite_schema WHERE lower(type) = 'index' AND name = ? COLLATE NOCASE",
                index));
    return TOKEN
        .matcher(sql)
        .results()
        .map(MatchResult::group)
        .takeWhile(token -> !token.equals(";"))
        .dropWhile(token -> !token.equalsIgnoreCase("WHERE"))
        .skip(1)
        .collect(Collectors.joining());
  }

  private List<String> key(String index) throws SQLException {
    return pragma(
            "index_xinfo",
            index,
            row -> {
              if (!row.getBoolean("key")) {
                return Optional.<String>empty();
              }
              boolean plain =
                  row.getInt("cid") >= 0 && row.getString("coll").equalsIgnoreCase("BINARY");
              return Optional.of(plain ? lower(row.getString("name")) : "");
            })
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private <T> List<T> pragma(String pragma, String subject, Session.Use<ResultSet, T> reader)
      throws SQLException {
    List<T> values = new ArrayList<>();
    try (Statement statement = session.connection().createStatement();
        ResultSet rows =
            statement.executeQuery("PRAGMA main." + pragma + "(" + quoted(subject) + ")")) {
      while (rows.next()) {
        values.add(reader.apply(rows));
      }
    }
    return values;
  }

  /** SQLite's rules, in their order: https://sqlite.org/datatype3.html, section 3.1. */
  private static String affinity(String declaredType) {
    String type = lower(declaredType);
    if (type.contains("int")) {
      return "INTEGER";
    }
    if (type.contains("char") || type.contains("clob") || type.contains("text")) {
      return "TEXT";
    }
    return type.isEmpty() || type.contains("blob") ? "BLOB" : "NUMERIC";
  }

  /** SQLite folds only ASCII letters. */
  private static String lower(String name) {
    return Pattern.compile("[A-Z]+")
        .matcher(name)
        .replaceAll(letters -> letters.group().toLowerCase(Locale.ROOT));
  }
}
