package io.headcount.job.connector.sink.table.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.clickhouse.client.api.query.GenericRecord;
import com.google.common.collect.Lists;
import io.headcount.job.connector.clickhouse.ClickHouseClient;
import io.headcount.job.connector.clickhouse.ClickHouseSql;
import io.headcount.job.connector.clickhouse.ClickHouseTable;
import io.headcount.job.connector.clickhouse.RowBinary;
import io.headcount.job.connector.sink.rows.RowColumns;
import io.headcount.job.connector.sink.table.RowDatabase;
import io.headcount.job.connector.sink.table.TableRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One task's work on the tables. Each batch has a {@code row_version} above all before it, and a
 * tombstone is a version with {@code row_deleted}. Versions rise by two at least, which leaves room
 * for one that withdraws a row and yet loses to the next.
 */
final class ClickHouseRowSession implements RowDatabase.TableSession {
  private final ClickHouseRows database;
  private final ClickHouseClient client;
  private final Map<String, Target> targets = new HashMap<>();
  private long version;

  /** A table, its insert header, and the last window that had a correction when the task began. */
  private record Target(ClickHouseTable table, String name, byte[] header, long correctedMillis) {}

  ClickHouseRowSession(ClickHouseRows database, ClickHouseClient client) {
    this.database = database;
    this.client = client;
  }

  @Override
  public void check(RowColumns columns) throws IOException {
    ClickHouseTable table = database.tableOf(columns);
    if (table.exists(client)) {
      table.without(addable(table)).check(client);
    }
  }

  @Override
  public void prepare(RowColumns columns) throws IOException {
    check(columns);
    ClickHouseTable table = database.tableOf(columns);
    String name = ClickHouseSql.identifier(table.name());
    for (String column : addable(table)) {
      client.execute(
          "add a column to " + table.name(),
          "ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s"
              .formatted(name, ClickHouseSql.identifier(column), table.columns().get(column)));
    }
    byte[] header = table.prepare(client);
    // With no rows, this only tries the account's right.
    client.insert(table, header, List.of());
    String newest =
        "SELECT toInt64(max(row_version)), toUnixTimestamp64Milli(maxIf(window_end, revision > 0)) FROM "
            + name;
    GenericRecord stored = client.select("read " + table.name(), newest).get(0);
    version = Math.max(version, stored.getLong(1));
    targets.put(columns.metric(), new Target(table, name, header, stored.getLong(2)));
  }

  @Override
  public long latestEndMillis(RowColumns columns, boolean onlyFinal, Instant atMost)
      throws IOException {
    ClickHouseTable table = database.tableOf(columns);
    if (!table.exists(client)) {
      return Long.MIN_VALUE;
    }
    String sql =
        "SELECT toUnixTimestamp64Milli(window_end) FROM %s WHERE toUnixTimestamp64Milli(window_end) <= %d%s ORDER BY window_end DESC LIMIT 1"
            .formatted(
                ClickHouseSql.identifier(table.name()),
                atMost.toEpochMilli(),
                onlyFinal ? " AND `final`" : "");
    return client.select("read " + table.name(), sql).stream()
        .mapToLong(row -> row.getLong(1))
        .findAny()
        .orElse(Long.MIN_VALUE);
  }

  @Override
  public void write(RowColumns columns, List<TableRow> rows) throws IOException {
    version = Math.max(version + 2, 1_000 * System.currentTimeMillis());
    Map<String, Long> revisions = storedRevisions(columns, rows);
    var encoder = new RowBinary();
    List<byte[]> encoded = new ArrayList<>(rows.size());
    for (TableRow one : rows) {
      List<@Nullable Object> cells = one.cells(columns, ClickHouseRows.DIGITS - TableRow.SCALE);
      long revision = (Long) requireNonNull(cells.remove(cells.size() - 1));
      for (int i = 0; i < cells.size(); i++) {
        if (columns.headings().get(i).nullable()) {
          encoder.flag(cells.get(i) == null);
        }
        encode(cells.get(i), encoder);
      }
      encoder.int64(Math.max(revision, revisions.getOrDefault(one.key(), 0L)));
      encoded.add(encoder.string(one.key()).int64(version).flag(one.row().isTombstone()).take());
    }
    client.insert(target(columns).table, target(columns).header, encoded);
  }

  @Override
  public void deleteProvisional(RowColumns columns, Instant after, List<Instant> through)
      throws IOException {
    String due = endsIn(after.toEpochMilli() + 1, through.get(0).toEpochMilli());
    if (through.size() > 1) {
      due +=
          " AND toUnixTimestamp64Milli(window_end) <= transform(toUInt64OrZero(ifNull(%s, '')), range(toUInt64(%d)), CAST(%s AS Array(Int64)), toInt64(%d))"
              .formatted(
                  ClickHouseSql.identifier(columns.periodColumn()),
                  through.size(),
                  through.stream().map(Instant::toEpochMilli).toList(),
                  through.get(0).toEpochMilli());
    }
    client.execute(
        "withdraw rows of " + target(columns).table.name(),
        """
        INSERT INTO %1$s (window_end, row_key, row_version, row_deleted)
        SELECT window_end, row_key, row_version + 1, 1 FROM %1$s FINAL WHERE %2$s AND NOT `final`\
        """
            .formatted(target(columns).name, due));
  }

  @Override
  public void close() {
    client.close();
  }

  /** The revisions that earlier runs gave to these rows. */
  private Map<String, Long> storedRevisions(RowColumns columns, List<TableRow> rows)
      throws IOException {
    Map<String, Long> revisions = new HashMap<>();
    long corrected = target(columns).correctedMillis;
    List<TableRow> old =
        rows.stream().filter(one -> one.row().windowEndMillis() <= corrected).toList();
    // The server limits a query's length.
    for (List<TableRow> some : Lists.partition(old, 4_000)) {
      var ends = some.stream().mapToLong(one -> one.row().windowEndMillis()).summaryStatistics();
      String sql =
          "SELECT row_key, max(revision) FROM %s WHERE %s AND revision > 0 AND row_key IN (%s) GROUP BY row_key"
              .formatted(
                  target(columns).name,
                  endsIn(ends.getMin(), ends.getMax()),
                  some.stream().map(one -> ClickHouseSql.literal(one.key())).collect(joining(",")));
      client
          .select("read " + target(columns).table.name(), sql)
          .forEach(row -> revisions.put(row.getString(1), row.getLong(2)));
    }
    return revisions;
  }

  private static String endsIn(long firstMillis, long lastMillis) {
    return "window_end BETWEEN fromUnixTimestamp64Milli(toInt64(%d)) AND fromUnixTimestamp64Milli(toInt64(%d))"
        .formatted(firstMillis, lastMillis);
  }

  private static void encode(@Nullable Object cell, RowBinary out) throws IOException {
    if (cell instanceof Instant time) {
      out.int64(time.toEpochMilli());
    } else if (cell instanceof String text) {
      out.string(text);
    } else if (cell instanceof Long count) {
      out.int64(count);
    } else if (cell instanceof BigDecimal number) {
      out.int256(number.setScale(TableRow.SCALE, RoundingMode.HALF_EVEN).unscaledValue());
    } else if (cell instanceof Boolean flag) {
      out.flag(flag);
    }
  }

  /** The fields and values that the table lacks. */
  private List<String> addable(ClickHouseTable table) throws IOException {
    return table.missingColumns(client).stream()
        .filter(column -> table.columns().getOrDefault(column, "").startsWith("Nullable"))
        .toList();
  }

  private Target target(RowColumns columns) {
    return requireNonNull(targets.get(columns.metric()));
  }
}
