package io.headcount.cli.print;

import io.headcount.api.Metric;
import io.headcount.api.Row;
import io.headcount.job.Job;
import io.headcount.job.connector.sink.rows.JsonLines;
import io.headcount.job.connector.sink.rows.PrintedRows;
import io.headcount.job.connector.sink.rows.RowColumns;
import io.headcount.job.connector.sink.rows.RowJson;
import io.headcount.job.connector.sink.rows.RowPrinter;
import io.headcount.job.language.Names;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --format}, and the printers that it chooses. */
public final class FormatOption {

  private enum Style {
    JSON,
    CSV,
    TABLE
  }

  @Option(
      names = "--format",
      paramLabel = "json|csv|table",
      description = "How to print results. Default: table on a terminal, else json.")
  private @Nullable Style stated;

  public boolean isStated() {
    return stated != null;
  }

  public boolean isJson() {
    return style() == Style.JSON;
  }

  /** For any style but JSON. */
  public Sheet sheet(List<String> headings, PrintWriter out) {
    return style() == Style.CSV ? new CsvSheet(headings, out) : new TextTable("", headings, out);
  }

  /** Prints the rows of one metric, or of all if {@code only} is null. */
  public JobPrinter printerOf(Job job, @Nullable String only, PrintWriter out) {
    List<String> names = job.metrics().stream().map(Metric::name).toList();
    if (only != null && !names.contains(only)) {
      throw new IllegalArgumentException("--metric: " + Names.unknown("metric", only, names));
    }
    if ((stated != null || only != null)
        && job.outputs().rows().stream().noneMatch(PrintedRows.class::isInstance)) {
      throw new IllegalArgumentException(
          "this job's rows go to its outputs, so --format and --metric have nothing to print; add"
              + " --input FILE for a trial");
    }
    var metrics =
        job.metrics().stream().filter(m -> only == null || m.name().equals(only)).toList();
    return switch (style()) {
      case TABLE -> new MetricTables(metrics, job.input().isBounded(), out);
      case CSV -> csv(metrics, out);
      case JSON ->
          () -> {
            JsonLines lines = new JsonLines(out);
            return only == null ? lines : new OneMetric(only, lines::add, lines::flush);
          };
    };
  }

  private Style style() {
    if (stated != null) {
      return stated;
    }
    return Boolean.getBoolean("headcount.terminal") ? Style.TABLE : Style.JSON;
  }

  private static JobPrinter csv(List<? extends Metric<?>> metrics, PrintWriter out) {
    if (metrics.size() > 1) {
      throw new IllegalArgumentException(
          "a CSV file has one metric's columns; choose among %s with --metric"
              .formatted(metrics.stream().map(Metric::name).toList()));
    }
    RowColumns columns = RowColumns.of(metrics.get(0));
    Sheet sheet =
        new CsvSheet(columns.headings().stream().map(RowColumns.Heading::name).toList(), out);
    Consumer<Row> add =
        row -> {
          List<@Nullable Object> cells = columns.cells(row);
          cells.replaceAll(
              cell ->
                  cell instanceof Instant time
                      ? RowJson.time(time.toEpochMilli(), columns.zone())
                      : cell);
          sheet.add(cells);
        };
    return () -> new OneMetric(columns.metric(), add, sheet::flush);
  }

  private record OneMetric(String name, Consumer<Row> adder, Runnable flusher)
      implements RowPrinter {
    @Override
    public void add(Row row) {
      if (row.metric().equals(name)) {
        adder.accept(row);
      }
    }

    @Override
    public void flush() {
      flusher.run();
    }
  }
}
