package io.headcount.api;

import io.headcount.internal.plan.Slicer;

/** Tells a sink which rows of a {@link Retention} table must be final by now. */
public final class DueCohorts {
  private DueCohorts() {}

  /**
   * For each period, the end of the latest window whose cohort's row a watermark has made final.
   */
  public static long[] throughMillis(Retention table, Windows windows, long watermark) {
    Slicer slicer = new Slicer(windows);
    long[] ends = new long[table.periods() + 1];
    for (int period = 0; period < ends.length; period++) {
      ends[period] =
          slicer.windowStart(period == 0 ? Slicer.firstOpen(watermark) : ends[period - 1] - 1);
    }
    return ends;
  }
}
