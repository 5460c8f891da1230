package io.headcount.job.clickhouse;

import static java.util.stream.Collectors.joining;

import com.clickhouse.client.api.query.GenericRecord;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A table that a job writes: how to make it, and whether one that exists will do.
 *
 * @param engine without its {@code Replicated} or {@code Shared}
 * @param key the columns by which rows may merge
 * @param clauses what follows ORDER BY
 */
record Table(String name, List<Column> columns, String engine, List<String> key, String clauses)
    implements Serializable {

  record Column(String name, String type) implements Serializable {}

  String ddl(ClickHouseDatabase database) {
    return "CREATE TABLE IF NOT EXISTS %s.%s\n(\n%s\n)\nENGINE = %s\nORDER BY (%s)%s"
        .formatted(
            Sql.identifier(database.name()),
            Sql.identifier(name),
            columns.stream()
                .map(column -> "    " + Sql.identifier(column.name()) + " " + column.type())
                .collect(joining(",\n")),
            engine,
            key.stream().map(Sql::identifier).collect(joining(", ")),
            clauses);
  }

  boolean exists(Connection connection) throws IOException {
    return !describe(connection).isEmpty();
  }

  boolean hasRows(Connection connection) throws IOException {
    String any = "SELECT 1 FROM %s LIMIT 1".formatted(Sql.identifier(name));
    return exists(connection) && !connection.select("read " + name, any).isEmpty();
  }

  /**
   * Refuses the server's table if it would lose or garble rows.
   *
   * @return the header of an insert, which makes the server refuse it if a type changes later
   */
  byte[] check(Connection connection) throws IOException {
    Map<String, GenericRecord> stored = new HashMap<>();
    for (GenericRecord column :
        connection.select(
            "read the columns of " + name,
            "SELECT name, type, is_in_sorting_key FROM system.columns"
                + " WHERE database = currentDatabase() AND table = "
                + Sql.literal(name))) {
      stored.put(column.getString("name"), column);
    }
    var header = new RowBinary().count(columns.size());
    var types = new RowBinary();
    for (Column column : columns) {
      GenericRecord found = stored.get(column.name());
      if (found == null) {
        throw unfit("it has no column '%s'".formatted(column.name()));
      }
      String type = found.getString("type");
      if (!onTheWire(type).equals(onTheWire(column.type()))) {
        throw unfit(
            "its column '%s' is %s, but the job writes %s"
                .formatted(column.name(), type, column.type()));
      }
      header.string(column.name());
      types.string(type);
    }
    for (GenericRecord table : describe(connection)) {
      checkMerges(table.getString("engine"), table.getString("sorting_key"), stored);
    }
    return header.raw(types.take()).take();
  }

  private void checkMerges(
      String storedEngine, String sortingKey, Map<String, GenericRecord> stored) throws Refusal {
    String merging = storedEngine.replaceFirst("^(Replicated|Shared)", "");
    if (!merging.endsWith("MergeTree") || merging.equals("MergeTree")) {
      return;
    }
    if (!merging.equals(engine)) {
      throw unfit("its engine is %s, but must be %s".formatted(storedEngine, engine));
    }
    List<String> parts = List.of(sortingKey.replaceAll("^\\((.*)\\)$|`", "$1").split(", ", -1));
    for (String column : key) {
      // The server's flag is also set for toDate(time), under which a day's rows would merge.
      GenericRecord found = stored.get(column);
      boolean flagged = found != null && found.getInteger("is_in_sorting_key") != 0;
      if (!flagged || (column.matches("\\w+") && !parts.contains(column))) {
        throw unfit("its ORDER BY lacks '%s', so merges would mix rows".formatted(column));
      }
    }
  }

  private List<GenericRecord> describe(Connection connection) throws IOException {
    return connection.select(
        "look for the table " + name,
        "SELECT engine, sorting_key FROM system.tables"
            + " WHERE database = currentDatabase() AND name = "
            + Sql.literal(name));
  }

  private static String onTheWire(String type) {
    return type.replaceFirst("^LowCardinality\\((.*)\\)$", "$1").replaceFirst(", '.*'", "");
  }

  private Refusal unfit(String reason) {
    return new Refusal(
        "the ClickHouse table %s does not fit: %s. Rename it, or change it to what `headcount ddl clickhouse` prints"
            .formatted(name, reason));
  }
}
