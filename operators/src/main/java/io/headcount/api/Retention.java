package io.headcount.api;

import java.io.Serializable;
import java.util.List;

/**
 * A cohort table, in place of a tumbling metric's columns. A row is dated by its cohort's window,
 * has {@link #PERIOD} as its last field, and is sent when the window that lies so many later
 * closes. An empty cohort has no rows. A {@link Top} ranks each period apart.
 *
 * @param cohort who joins in a window
 * @param returning who counts as back in a window
 * @param periods the last period; the cohort's own window is period 0
 */
public record Retention(SetExpr cohort, SetExpr returning, int periods) implements Serializable {
  public static final String PERIOD = "period";

  /** The cohort's ids, those of them that are back, and the second as a share of the first. */
  public static final List<String> COLUMNS = List.of("size", "retained", "rate");

  public static final int MAX_PERIODS = 1_000;

  /** New ids, by the group of their first event, that come back in any group, over 30 periods. */
  public static final Retention OF_NEW_IDS =
      new Retention(SetExpr.first(SetExpr.ids()), SetExpr.anywhere(SetExpr.ids()), 30);

  public Retention {
    if (periods < 1 || periods > MAX_PERIODS) {
      throw new IllegalArgumentException(
          "retention takes from 1 to %d periods, but got %d".formatted(MAX_PERIODS, periods));
    }
  }
}
