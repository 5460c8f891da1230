package io.headcount.cli.dashboard.view;

import static io.headcount.cli.print.CsvSheet.text;

import io.headcount.cli.dashboard.store.MetricRows;
import io.headcount.cli.dashboard.store.NamePattern.Match;
import io.headcount.cli.dashboard.store.RowLayout;
import io.headcount.cli.dashboard.store.RowStore;
import io.headcount.cli.dashboard.store.StoredRow;
import io.headcount.cli.dashboard.store.WindowBounds;
import io.headcount.cli.dashboard.view.ViewChoices.Scope;
import io.headcount.cli.print.CsvSheet;
import io.headcount.job.connector.sink.rows.RowJson;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows behind a view as CSV, without the view's limits on groups and windows. */
public final class CsvExport {
  private final RowStore store;
  private final ViewChoices choices;
  private final RowLayout layout;
  private final List<String> fields;
  private final boolean ranked;

  /**
   * Checks the choices.
   *
   * @throws IllegalArgumentException if they name what the job does not have
   */
  public CsvExport(RowStore store, ViewChoices choices) {
    this.store = store;
    this.choices = choices;
    layout = choices.layoutIn(store);
    fields = layout.writtenFields(0);
    ranked = layout.metric().top() != null;
  }

  /** Writes the rows as they are now, oldest first, in bounded memory. */
  public void writeTo(OutputStream out) throws IOException {
    Writer csv = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
    // Excel takes a file for UTF-8 only by this mark.
    csv.write('\uFEFF');
    try (MetricRows rows = store.read(layout)) {
      write(headings(), csv);
      if (Objects.requireNonNullElse(choices.scope(), Scope.ALL) == Scope.ALL) {
        writeAll(rows, csv);
      } else {
        writeShown(rows, csv);
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    csv.flush();
  }

  private void writeAll(MetricRows rows, Writer csv) {
    eachWindow(
        rows,
        Long.MIN_VALUE,
        Long.MAX_VALUE,
        window -> {
          for (int level = 0; level < layout.levels().size(); level++) {
            writeLevel(rows, window, level, new GroupSearch(null), csv);
          }
        });
  }

  private void writeShown(MetricRows rows, Writer csv) {
    Selection selection = Selection.of(choices, layout, rows);
    if (selection == null) {
      return;
    }
    WindowBounds shown = selection.window();
    boolean range = choices.scope() == Scope.RANGE;
    eachWindow(
        rows,
        range ? selection.time().rangeAfter(shown) : shown.end() - 1,
        range ? selection.time().rangeEnd(shown) : shown.end(),
        window -> writeLevel(rows, window, selection.level(), selection.search(), csv));
  }

  private static void eachWindow(
      MetricRows rows, long after, long lastEnd, Consumer<WindowBounds> visitor) {
    StoredRow row = rows.ceiling(after + 1);
    while (row != null && row.window().end() <= lastEnd) {
      visitor.accept(row.window());
      row = rows.ceiling(row.window().end() + 1);
    }
  }

  private void writeLevel(
      MetricRows rows, WindowBounds window, int level, GroupSearch search, Writer csv) {
    ZoneId zone = layout.metric().windows().zone();
    List<String> bounds =
        List.of(RowJson.time(window.start(), zone), RowJson.time(window.end(), zone));
    rows.scan(
        window,
        level,
        row -> {
          if (search.match(row) != Match.NONE) {
            write(cells(bounds, layout.writtenFields(level), row.unpack()), csv);
          }
        });
  }

  private List<String> headings() {
    List<String> names = new ArrayList<>(List.of("window_start", "window_end"));
    names.addAll(fields);
    names.add("level");
    names.addAll(layout.metric().columnNames());
    if (ranked) {
      names.add("rank");
    }
    names.addAll(List.of("final", "partial", "revision", "reason"));
    return names.stream().map(CsvSheet::text).toList();
  }

  private List<String> cells(List<String> bounds, List<String> level, StoredRow row) {
    List<String> cells = new ArrayList<>(bounds);
    List<@Nullable String> group = new ArrayList<>(row.group());
    if (row.period() != null) {
      group.add(row.period().toString());
    }
    for (String field : fields) {
      cells.add(level.contains(field) ? text(group.get(level.indexOf(field))) : "");
    }
    cells.add(text(String.join(",", level)));
    row.values().forEach(value -> cells.add(value == null ? "" : value));
    if (ranked) {
      cells.add(String.valueOf(row.rank()));
    }
    cells.add(String.valueOf(row.isFinal()));
    cells.add(String.valueOf(row.partial()));
    cells.add(String.valueOf(row.revision()));
    cells.add(text(row.reason()));
    return cells;
  }

  private static void write(List<String> cells, Writer csv) {
    try {
      csv.append(String.join(",", cells)).append("\r\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
