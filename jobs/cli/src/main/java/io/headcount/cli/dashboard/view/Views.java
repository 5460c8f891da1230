package io.headcount.cli.dashboard.view;

import io.headcount.api.Metric;
import io.headcount.api.Span;
import io.headcount.api.Top;
import io.headcount.api.Windows;
import io.headcount.cli.dashboard.store.Layout;
import io.headcount.cli.dashboard.store.MetricRows;
import io.headcount.cli.dashboard.store.RowStore;
import io.headcount.cli.dashboard.store.StoredRow;
import io.headcount.cli.dashboard.store.Window;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers the page's queries from the store. */
public final class Views {
  private Views() {}

  /**
   * Returns the view, or null if the page's copy is still current.
   *
   * @throws IllegalArgumentException if the query names what the job does not have
   */
  public static @Nullable View answer(RowStore store, Query query) {
    Layout layout =
        store.layouts().stream()
            .filter(candidate -> candidate.metric().name().equals(query.metric()))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("no metric " + query.metric()));
    long version = store.version(layout);
    if (Objects.equals(query.known(), version)) {
      return null;
    }
    try (MetricRows rows = store.read(layout)) {
      return view(query, layout, rows, version);
    }
  }

  private static View view(Query query, Layout layout, MetricRows rows, long version) {
    Metric<?> metric = layout.metric();
    int level = level(query, layout);
    String column = column(query, metric);
    long lastEnd = lastEnd(query, metric.windows(), rows);
    Long from = query.from() == null ? null : millis(query.from(), metric.windows().zone());
    StoredRow last = rows.floor(Long.MAX_VALUE);
    View.Newest newest = last == null ? null : new View.Newest(last.window().end(), last.isFinal());
    StoredRow shown = rows.floor(Objects.requireNonNullElse(query.at(), lastEnd));
    if (shown == null) {
      return new View(version, level, column, newest, null, null, null, null);
    }
    Window window = shown.window();
    Selection selection =
        new Selection(query, layout, rows, window, level, metric.columnNames().indexOf(column));
    View.Body body;
    if (metric.top() != null) {
      body = Ranking.of(selection);
    } else if (metric.overlap() != null) {
      body = HeatMap.of(selection);
    } else {
      body = Trend.of(selection, from, lastEnd);
    }
    Long previous = end(rows.floor(window.end() - 1));
    Long next = end(rows.ceiling(window.end() + 1));
    return new View(version, level, column, newest, window, previous, next, body);
  }

  /** The end of the last window in the time range: the one whose step holds {@code to}. */
  private static long lastEnd(Query query, Windows windows, MetricRows rows) {
    if (query.to() == null) {
      return Long.MAX_VALUE;
    }
    long to = millis(query.to(), windows.zone());
    StoredRow holder = rows.ceiling(to + 1);
    if (holder == null) {
      return to;
    }
    Window window = holder.window();
    long stepStart = Math.max(window.start(), stepBefore(window.end(), windows));
    return stepStart <= to ? window.end() : to;
  }

  /** By the calendar, since a day may have 25 hours. */
  private static long stepBefore(long millis, Windows windows) {
    Span step = windows.step();
    return Instant.ofEpochMilli(millis)
        .atZone(windows.zone())
        .minus(step.count(), ChronoUnit.valueOf(step.unit().name()))
        .toInstant()
        .toEpochMilli();
  }

  /** Rankings open on their finest level, and other views on the coarsest that still has groups. */
  private static int level(Query query, Layout layout) {
    List<List<String>> levels = layout.levels();
    Integer chosen = query.level();
    if (chosen != null && (chosen < 0 || chosen >= levels.size())) {
      throw new IllegalArgumentException("no level " + chosen);
    }
    if (chosen != null || layout.metric().top() != null) {
      return Objects.requireNonNullElse(chosen, 0);
    }
    List<String> finest = levels.get(0);
    return IntStream.range(0, levels.size())
        .boxed()
        .filter(level -> !levels.get(level).isEmpty())
        .min(
            Comparator.<Integer>comparingInt(level -> levels.get(level).size())
                .thenComparingInt(level -> finest.indexOf(levels.get(level).get(0))))
        .orElse(0);
  }

  private static String column(Query query, Metric<?> metric) {
    String chosen = query.column();
    if (chosen != null) {
      if (!metric.columnNames().contains(chosen)) {
        throw new IllegalArgumentException("no column " + chosen);
      }
      return chosen;
    }
    Top top = metric.top();
    if (top != null && !top.order().isEmpty()) {
      return top.order().get(0).column();
    }
    return metric.overlap() != null ? "jaccard" : metric.columnNames().get(0);
  }

  private static long millis(String localTime, ZoneId zone) {
    try {
      return LocalDateTime.parse(localTime).atZone(zone).toInstant().toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      throw new IllegalArgumentException("not a local time: " + localTime, e);
    }
  }

  private static @Nullable Long end(@Nullable StoredRow row) {
    return row == null ? null : row.window().end();
  }
}
