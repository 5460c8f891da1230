package io.headcount.cli.dashboard.view;

import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import io.headcount.api.Windows;
import io.headcount.cli.dashboard.store.MetricRows;
import io.headcount.cli.dashboard.store.StoredRow;
import io.headcount.cli.dashboard.store.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some groups' rows over a range of windows. Distinct counts cannot be averaged or added, so a long
 * range shows a sample of its windows, each with its exact values.
 */
record Curves(List<Window> windows, List<Line> lines, boolean thinned) {
  private static final int MAX_WINDOWS = 600;
  private static final int DEFAULT_STEPS = 120;

  /** A group, with its row or null for each window. */
  record Line(
      List<@Nullable String> group,
      @JsonIncludeProperties({"values", "final", "partial"}) List<@Nullable StoredRow> points) {}

  static Curves of(
      Selection selection,
      List<List<@Nullable String>> groups,
      @Nullable Long fromMillis,
      long lastEndMillis) {
    MetricRows rows = selection.rows();
    Windows kind = selection.layout().metric().windows();
    Window shown = selection.window();
    long last = endOf(rows.floor(lastEndMillis), shown);
    long range = Objects.requireNonNullElse(selection.query().range(), defaultRange(kind));
    if (fromMillis == null && (shown.end() > last || last - shown.end() >= range)) {
      // The reader has stepped out of the range, so it follows.
      last = shown.end();
    }
    long first = endOf(rows.ceiling(Long.MIN_VALUE), shown);
    long after =
        fromMillis != null
            ? Math.max(fromMillis, first - 1)
            : last - Math.min(range, last - first + 1);

    List<Window> windows = sample(rows, after, last, 1);
    boolean thinned = windows.size() > MAX_WINDOWS;
    if (thinned) {
      long step = kind.step().nominalMillis();
      windows = sample(rows, after, last, ((last - after) / (MAX_WINDOWS - 1) / step + 1) * step);
    }
    List<Line> lines = new ArrayList<>();
    for (List<@Nullable String> group : groups) {
      List<@Nullable StoredRow> points = new ArrayList<>();
      windows.forEach(window -> points.add(rows.find(window, selection.level(), group)));
      lines.add(new Line(group, points));
    }
    return new Curves(windows, lines, thinned);
  }

  /** A running total is shown beside the one before it. */
  private static long defaultRange(Windows windows) {
    long sizes = windows.kind() == Windows.Kind.CUMULATE ? 2 * windows.size().nominalMillis() : 0;
    return Math.max(sizes, DEFAULT_STEPS * windows.step().nominalMillis());
  }

  /** The last window of each stride, up to one past the limit. Strides stay put as time passes. */
  private static List<Window> sample(MetricRows rows, long after, long last, long strideMillis) {
    List<Window> windows = new ArrayList<>();
    StoredRow row = rows.floor(last);
    while (row != null && row.window().end() > after && windows.size() <= MAX_WINDOWS) {
      windows.add(row.window());
      row = rows.floor(Math.floorDiv(row.window().end() - 1, strideMillis) * strideMillis);
    }
    Collections.reverse(windows);
    return windows;
  }

  private static long endOf(@Nullable StoredRow row, Window otherwise) {
    return (row == null ? otherwise : row.window()).end();
  }
}
