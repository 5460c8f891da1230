package io.headcount.cli.dashboard.view;

import io.headcount.cli.dashboard.store.Layout;
import io.headcount.cli.dashboard.store.MetricRows;
import io.headcount.cli.dashboard.store.StoredRow;
import io.headcount.cli.dashboard.store.Window;
import java.util.function.Consumer;

/** A query with its defaults filled in, and the rows that it runs on. */
record Selection(
    Query query, Layout layout, MetricRows rows, Window window, int level, int column) {

  /** Visits the shown window's rows that match the search. */
  void scan(Consumer<StoredRow> visitor) {
    rows.scan(
        window,
        level,
        row -> {
          if (query.matches(row.group())) {
            visitor.accept(row);
          }
        });
  }
}
