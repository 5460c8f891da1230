package io.headcount.internal.plan;

import io.headcount.api.Span;
import io.headcount.api.Windows;
import it.unimi.dsi.fastutil.HashCommon;
import java.time.LocalDate;

/**
 * The slices and windows of one metric. A slice is one step long, and each slice's end is the end
 * of exactly one window. Times are epoch milliseconds. Not thread-safe.
 */
public final class Slicer {
  /**
   * Times are held within this distance of 1970, so that calendar arithmetic cannot overflow and a
   * long has ten bits to spare.
   */
  public static final long MAX_TIME = 1L << 52;

  private static final int KNOWN_EARLIER = 4096;

  private final Windows windows;
  private final long correctionMillis;
  private final Grid steps;
  private final Grid sizes;
  private long knownSliceMillis = Long.MIN_VALUE;
  private long knownStartMillis;
  private long knownOpenMillis = Long.MIN_VALUE;
  private long knownLateBefore;

  /** Triples of a window's start, a count, and the start that many windows before. */
  private long[] knownEarlier = {};

  public Slicer(Windows windows) {
    this(windows, 0);
  }

  /** For windows that take events for this long after they have closed. */
  public Slicer(Windows windows, long correctionMillis) {
    this.windows = windows;
    this.correctionMillis = correctionMillis;
    this.sizes =
        windows.isAll()
            ? Grid.all(windows.size(), windows.calendar())
            : Grid.of(windows.size(), windows.calendar());
    if (slides()) {
      this.steps = Grid.of(windows.step(), windows.calendar());
    } else {
      this.steps =
          windows.isAll() ? sizes : Grid.within(windows.size(), windows.step(), windows.calendar());
    }
  }

  /** The first time that a watermark leaves open. */
  public static long firstOpen(long watermark) {
    return Math.max(-MAX_TIME, Math.min(watermark, MAX_TIME) + 1);
  }

  /** Whether slices leave a window one by one, rather than all together. */
  public boolean slides() {
    return windows.kind() == Windows.Kind.HOP;
  }

  public long sliceStart(long time) {
    return steps.start(time);
  }

  public long sliceEnd(long time) {
    return steps.end(time);
  }

  /** The start of the window that ends with the slice of {@code time}. It never decreases. */
  public long windowStart(long time) {
    if (!slides()) {
      return sizes.start(time);
    }
    long slice = steps.start(time);
    if (slice != knownSliceMillis) {
      knownSliceMillis = slice;
      knownStartMillis =
          windows.size().equals(windows.step())
              ? slice
              : Math.min(slice, steps.earlier(oneSizeBefore(steps.end(time)), 0));
    }
    return knownStartMillis;
  }

  /** The start of the window that lies {@code count} sizes before the window of {@code time}. */
  public long earlierWindowStart(long time, int count) {
    if (count == 0) {
      return windowStart(time);
    }
    // Going back across many days is slow, and every shard asks the same of a round's windows.
    long start = sizes.start(time);
    if (knownEarlier.length == 0) {
      knownEarlier = new long[3 * KNOWN_EARLIER];
    }
    int at = 3 * ((int) HashCommon.mix(start + count) & (KNOWN_EARLIER - 1));
    if (knownEarlier[at] != start || knownEarlier[at + 1] != count) {
      knownEarlier[at] = start;
      knownEarlier[at + 1] = count;
      knownEarlier[at + 2] = sizes.earlier(time, count);
    }
    return knownEarlier[at + 2];
  }

  /**
   * The slice of the window that lies a span before this slice's. A tumbling window is moved by its
   * start, and the others, which are known by how far they have come, by their end.
   */
  public long earlierSlice(long sliceMillis, Span span) {
    long moved =
        windows.kind() == Windows.Kind.TUMBLE
            ? span.before(sliceMillis, windows.calendar())
            : span.endBefore(sliceEnd(sliceMillis), windows.calendar()) - 1;
    return sliceStart(Math.min(moved, sliceMillis - 1));
  }

  /** Whether the slice of {@code time} is the last of a tumbling or cumulating window. */
  public boolean completesWindow(long time) {
    return !slides() && steps.end(time) == sizes.end(time);
  }

  /** Whether closed windows take events. */
  public boolean corrects() {
    return correctionMillis > 0;
  }

  /** The time before which none of an event's windows takes it any more. */
  public long lateBefore(long watermark) {
    long openMillis = Math.max(-MAX_TIME, firstOpen(watermark) - correctionMillis);
    if (openMillis != knownOpenMillis) {
      knownOpenMillis = openMillis;
      boolean takesAll = windows.isAll() && openMillis < sliceEnd(0);
      knownLateBefore = takesAll ? -MAX_TIME : windowStart(openMillis);
    }
    return knownLateBefore;
  }

  /** The first slice whose step an event may still change. */
  public long keptFrom(long watermark) {
    return corrects() ? lateBefore(watermark) : sliceStart(firstOpen(watermark));
  }

  private long oneSizeBefore(long end) {
    Span size = windows.size();
    if (!size.isCalendar()) {
      return end - size.nominalMillis();
    }
    LocalDate endDay = LocalDate.ofEpochDay(sizes.day(end));
    LocalDate day =
        switch (size.unit()) {
          case MONTHS -> endDay.minusMonths(size.count());
          case WEEKS -> endDay.minusWeeks(size.count());
          default -> endDay.minusDays(size.count());
        };
    long dayEnd = sizes.dayStart(day.toEpochDay() + 1);
    boolean noSuchDay =
        size.unit() == Span.Unit.MONTHS && day.getDayOfMonth() < endDay.getDayOfMonth();
    long intoDay = end - sizes.dayStart(endDay.toEpochDay());
    return noSuchDay ? dayEnd : Math.min(dayEnd, sizes.dayStart(day.toEpochDay()) + intoDay);
  }
}
