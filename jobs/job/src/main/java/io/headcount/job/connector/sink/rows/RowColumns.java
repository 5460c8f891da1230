package io.headcount.job.connector.sink.rows;

import com.google.common.math.LongMath;
import io.headcount.api.Column;
import io.headcount.api.DueCohorts;
import io.headcount.api.Metric;
import io.headcount.api.Retention;
import io.headcount.api.Row;
import io.headcount.api.Windows;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a metric's rows have in a table or a CSV file: the window, the group's fields,
 * {@code level}, the values, {@code final}, {@code partial} and {@code revision}.
 *
 * <p>Dots in a name become underscores. A name that is taken, in any letter case, gains underscores
 * at its end until it is free.
 *
 * @param cohorts null unless the metric is a cohort table
 */
public record RowColumns(
    String metric,
    Windows windows,
    List<String> fields,
    List<String> values,
    List<Heading> headings,
    @Nullable Retention cohorts)
    implements Serializable {
  /** Beside those in {@link #headings}, these are kept free for a table's own use. */
  private static final String RESERVED =
      "window_start window_end level final partial revision row_key row_version row_deleted";

  /** The most by which a change of the clocks lengthens a run of windows. */
  private static final long CLOCK_CHANGE_MILLIS = Duration.ofHours(2).toMillis();

  /** What a column holds. */
  public enum CellType {
    /** An {@link Instant}. */
    TIME,
    /** A {@link String}, or null. */
    TEXT,
    /** A {@link Long}, or null. */
    INTEGER,
    /** A {@link BigDecimal} without trailing zeros, or null. */
    DECIMAL,
    /** A {@link Boolean}. */
    FLAG
  }

  /** A column. */
  public record Heading(String name, CellType type, boolean nullable) implements Serializable {}

  public static RowColumns of(Metric<?> metric) {
    List<String> fields = new ArrayList<>(metric.by().keySet());
    Metric.Overlap<?> overlap = metric.overlap();
    if (overlap != null) {
      fields.addAll(overlap.pairFields());
    }
    Retention cohorts = metric.retention();

    if (cohorts != null) {
      fields.add(Retention.PERIOD);
    }
    Set<String> taken = new HashSet<>(List.of(RESERVED.split(" ")));
    List<Heading> headings = new ArrayList<>();
    headings.add(new Heading("window_start", CellType.TIME, false));
    headings.add(new Heading("window_end", CellType.TIME, false));
    fields.forEach(field -> headings.add(free(field, CellType.TEXT, taken)));
    headings.add(new Heading("level", CellType.TEXT, false));
    List<String> values = new ArrayList<>(metric.columnNames());
    if (metric.top() != null) {
      values.add(Row.RANK);
    }
    values.forEach(name -> headings.add(free(name, typeOf(name, metric), taken)));
    headings.add(new Heading("final", CellType.FLAG, false));
    headings.add(new Heading("partial", CellType.FLAG, false));
    headings.add(new Heading("revision", CellType.INTEGER, false));
    return new RowColumns(
        metric.name(),
        metric.windows(),
        List.copyOf(fields),
        List.copyOf(values),
        List.copyOf(headings),
        cohorts);
  }

  public ZoneId zone() {
    return windows.zone();
  }

  /** At most how long after its window's end a row is due; zero except for cohorts. */
  public long lagMillis() {
    return cohorts == null
        ? 0
        : cohorts.periods() * windows.size().nominalMillis() + CLOCK_CHANGE_MILLIS;
  }

  /**
   * The end through which this watermark has closed the windows; for cohorts, one for each period.
   */
  public long[] closedThroughMillis(long watermark) {
    return cohorts == null
        ? new long[] {LongMath.saturatedAdd(watermark, 1)}
        : DueCohorts.throughMillis(cohorts, windows, watermark);
  }

  /** The name of the column with a cohort's period, which is the last field. */
  public String periodColumn() {
    return headings.get(1 + fields.size()).name();
  }

  /** A new list with a cell for each heading. A field that the row's level rolls up is null. */
  public List<@Nullable Object> cells(Row row) {
    List<@Nullable Object> cells = new ArrayList<>(headings.size());
    cells.add(Instant.ofEpochMilli(row.windowStartMillis()));
    cells.add(Instant.ofEpochMilli(row.windowEndMillis()));
    List<String> level = row.shape().fields();
    for (String field : fields) {
      int index = level.indexOf(field);
      cells.add(index < 0 ? null : row.groupValues().get(index));
    }
    cells.add(String.join(",", level));
    for (String name : values) {
      // A row that waited in a savepoint may have other columns.
      int index = row.shape().columns().indexOf(name);
      Number value = index < 0 ? null : row.values().get(index);
      if (value == null || headings.get(cells.size()).type() == CellType.INTEGER) {
        cells.add(value);
      } else {
        cells.add(
            (value instanceof BigDecimal exact ? exact : BigDecimal.valueOf(value.longValue()))
                .stripTrailingZeros());
      }
    }
    Collections.addAll(cells, row.isFinal(), row.partial(), row.revision());
    return cells;
  }

  private static Heading free(String wanted, CellType type, Set<String> taken) {
    String name = wanted.replace('.', '_');
    while (!taken.add(name.toLowerCase(Locale.ROOT))) {
      name += "_";
    }
    return new Heading(name, type, true);
  }

  private static CellType typeOf(String name, Metric<?> metric) {
    boolean decimal =
        metric.columns().stream()
            .filter(column -> column.name().equals(name))
            .map(column -> column instanceof Column.Aggregate || column instanceof Column.Computed)
            .findAny()
            // The columns that a kind of metric brings with it are counts, but for its ratio.
            .orElse(name.equals("jaccard") || name.equals("rate"));
    return decimal ? CellType.DECIMAL : CellType.INTEGER;
  }
}
