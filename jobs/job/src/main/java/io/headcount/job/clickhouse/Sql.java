package io.headcount.job.clickhouse;

/** Keeps users' text as text in ClickHouse's SQL. */
final class Sql {
  private Sql() {}

  static String identifier(String name) {
    return quoted(name, "`");
  }

  static String literal(String text) {
    return quoted(text, "'");
  }

  private static String quoted(String text, String quote) {
    return quote + text.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote;
  }
}
