package io.headcount.job.connector.sink.table.jdbc;

import com.google.common.collect.Lists;
import io.headcount.job.connector.output.PermanentFailure;
import io.headcount.job.connector.sink.rows.RowColumns;
import io.headcount.job.connector.sink.table.RowDatabase;
import io.headcount.job.connector.sink.table.TableRow;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One task's work on the tables. A batch is one transaction, of statements with many rows each. */
record JdbcSession(JdbcDatabase database, JdbcLink link) implements RowDatabase.TableSession {
  /** The cells in one statement. More are no quicker. */
  private static final int PARAMETERS = 4_000;

  private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02");

  @Override
  public void check(RowColumns columns) throws IOException {
    link.transact(
        "read the table " + database.tableOf(columns), connection -> needed(connection, columns));
  }

  @Override
  public void prepare(RowColumns columns) throws IOException {
    String table = database.tableOf(columns);
    link.transact(
        "create or change the table " + table,
        connection -> {
          for (List<String> steps = needed(connection, columns); !steps.isEmpty(); ) {
            String step = steps.get(0);
            SQLException failure = attempt(connection, step);
            steps = needed(connection, columns);
            // Otherwise it is done, if only by another task.
            if (steps.contains(step)) {
              throw failure == null ? unfit(table, "it stays as it is after " + step) : failure;
            }
          }
          return true;
        });
    link.transact(
        "insert, update and delete in " + table, connection -> tryRights(connection, columns));
    link.noteWritable();
  }

  @Override
  public long latestEndMillis(RowColumns columns, boolean onlyFinal, Instant atMost)
      throws IOException {
    String table = database.tableOf(columns);
    String sql =
        "SELECT window_end FROM %s WHERE window_end <= ?%s ORDER BY window_end DESC LIMIT 1"
            .formatted(link.dialect().name(table), onlyFinal ? " AND final" : "");
    return link.transact(
        "read the table " + table,
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(sql)) {
            link.dialect().bind(statement, 1, atMost);
            try (ResultSet latest = statement.executeQuery()) {
              return latest.next() ? link.dialect().timeIn(latest).toEpochMilli() : Long.MIN_VALUE;
            }
          } catch (SQLException e) {
            rethrowUnlessMissing(e);
            connection.rollback();
            return Long.MIN_VALUE;
          }
        });
  }

  @Override
  public void write(RowColumns columns, List<TableRow> rows) throws IOException {
    String table = database.tableOf(columns);
    List<@Nullable Object> upserted = new ArrayList<>();
    Map<Instant, List<String>> deleted = new HashMap<>();
    for (TableRow one : rows) {
      if (one.row().isTombstone()) {
        deleted
            .computeIfAbsent(TableRow.time(one.row().windowEndMillis()), end -> new ArrayList<>())
            .add(one.key());
      } else {
        upserted.addAll(one.cells(columns, link.dialect().wholeDigits()));
        upserted.add(one.key());
      }
    }
    int width = columns.headings().size() + 1;
    link.transact(
        "write to " + table,
        connection -> {
          for (List<@Nullable Object> cells :
              Lists.partition(upserted, Math.max(1, PARAMETERS / width) * width)) {
            upsert(connection, columns, cells);
          }
          for (Map.Entry<Instant, List<String>> window : deleted.entrySet()) {
            for (List<String> keys : Lists.partition(window.getValue(), PARAMETERS)) {
              update(
                  connection,
                  link.dialect().delete(table, keys.size()),
                  Stream.concat(Stream.of(window.getKey()), keys.stream()).toList());
            }
          }
          return true;
        });
  }

  @Override
  public void deleteProvisional(RowColumns columns, Instant after, List<Instant> through)
      throws IOException {
    String table = database.tableOf(columns);
    StringBuilder sql =
        new StringBuilder(
            "DELETE FROM %s WHERE window_end > ? AND window_end <= ? AND NOT final"
                .formatted(link.dialect().name(table)));
    List<Instant> times = new ArrayList<>(List.of(after));
    times.addAll(through);
    if (through.size() > 1) {
      sql.append(" AND CASE ").append(link.dialect().name(columns.periodColumn()));
      for (int period = 1; period < through.size(); period++) {
        sql.append(" WHEN '%d' THEN window_end <= ?".formatted(period));
      }
      sql.append(" ELSE TRUE END");
    }
    link.transact("delete from " + table, connection -> update(connection, sql.toString(), times));
  }

  @Override
  public void close() {
    link.close();
  }

  /**
   * The statements that the table still needs. It only reads, which is all that an account may need
   * to.
   */
  private List<String> needed(Connection connection, RowColumns columns)
      throws SQLException, PermanentFailure {
    String table = database.tableOf(columns);
    SqlDialect dialect = link.dialect();
    List<String> steps = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("SELECT * FROM %s WHERE 1 = 0".formatted(dialect.name(table)))) {
      checkKey(connection, table);
      ResultSetMetaData stored = none.getMetaData();
      Map<String, Integer> places =
          dialect == SqlDialect.POSTGRESQL
              ? new TreeMap<>()
              : new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      for (int place = 1; place <= stored.getColumnCount(); place++) {
        places.put(stored.getColumnName(place), place);
      }
      for (RowColumns.Heading column : columns.headings()) {
        Integer place = places.get(column.name());
        if (place == null && column.nullable()) {
          steps.add(
              "ALTER TABLE %s ADD COLUMN %s"
                  .formatted(dialect.name(table), dialect.definition(column)));
        } else if (place == null || !dialect.holds(column.type(), stored, place)) {
          throw unfit(
              table,
              "it needs the column %s, but has %s"
                  .formatted(
                      dialect.definition(column),
                      place == null ? "none" : stored.getColumnTypeName(place)));
        }
      }
    } catch (SQLException e) {
      rethrowUnlessMissing(e);
      steps.add(dialect.create(table, columns));
    }
    // Two tasks that kept their read locks could not alter the table.
    connection.rollback();
    return steps;
  }

  private static void rethrowUnlessMissing(SQLException fault) throws SQLException {
    if (!NO_SUCH_TABLE.contains(String.valueOf(fault.getSQLState()))) {
      throw fault;
    }
  }

  private void checkKey(Connection connection, String table) throws SQLException, PermanentFailure {
    Set<String> key = new HashSet<>();
    try (ResultSet parts =
        connection
            .getMetaData()
            .getPrimaryKeys(connection.getCatalog(), connection.getSchema(), table)) {
      while (parts.next()) {
        key.add(parts.getString("COLUMN_NAME"));
      }
    }
    if (!key.equals(Set.of("window_end", "row_key"))) {
      throw unfit(table, "its primary key must be (window_end, row_key)");
    }
  }

  private static @Nullable SQLException attempt(Connection connection, String step)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(step);
      connection.commit();
      return null;
    } catch (SQLException e) {
      connection.rollback();
      return e;
    }
  }

  /** Writes and deletes a row of its own, and takes both back. */
  private boolean tryRights(Connection connection, RowColumns columns) throws SQLException {
    String table = database.tableOf(columns);
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    String key = UUID.randomUUID().toString().replace("-", "");
    List<@Nullable Object> cells = new ArrayList<>();
    for (RowColumns.Heading column : columns.headings()) {
      cells.add(
          switch (column.type()) {
            case TIME -> now;
            case TEXT -> "";
            case INTEGER, DECIMAL -> 0L;
            case FLAG -> false;
          });
    }
    cells.add(key);
    upsert(connection, columns, cells);
    update(connection, link.dialect().delete(table, 1), List.of(now, key));
    connection.rollback();
    return true;
  }

  private void upsert(Connection connection, RowColumns columns, List<@Nullable Object> cells)
      throws SQLException {
    int width = columns.headings().size() + 1;
    update(
        connection,
        link.dialect().upsert(database.tableOf(columns), columns, cells.size() / width),
        link.dialect().parameters(cells, width));
  }

  private int update(Connection connection, String sql, List<? extends @Nullable Object> values)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.size(); i++) {
        link.dialect().bind(statement, i + 1, values.get(i));
      }
      return statement.executeUpdate();
    }
  }

  private static PermanentFailure unfit(String table, String reason) {
    return new PermanentFailure(
        "the table %s does not fit: %s. Rename it, or change it to what `headcount ddl jdbc` prints"
            .formatted(table, reason));
  }
}
