package io.headcount.cli.dashboard.view;

import io.headcount.cli.dashboard.store.StoredRow;
import java.util.ArrayList;
import java.util.List;

/** The first rows of a {@code top} metric's window, and how many match the search in all. */
record Ranking(List<StoredRow> rows, long matched) implements View.Body {
  private static final int MAX_ROWS = 300;

  static Ranking of(Selection selection) {
    List<StoredRow> rows = new ArrayList<>();
    long[] matched = {0};
    selection.scan(
        row -> {
          if (matched[0]++ < MAX_ROWS) {
            rows.add(row);
          }
        });
    return new Ranking(rows, matched[0]);
  }
}
