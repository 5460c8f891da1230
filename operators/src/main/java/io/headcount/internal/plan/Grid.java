package io.headcount.internal.plan;

import io.headcount.api.Span;
import io.headcount.api.WindowCalendar;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.time.LocalDate;
import java.util.List;

/** Cuts time into consecutive cells of one span. Times are epoch milliseconds. Not thread-safe. */
public abstract class Grid {
  private static final long DAY_MILLIS = 86_400_000;
  private static final int FIRST_MONDAY = 4;
  private static final int MAX_KNOWN_DAYS = 4096;

  private final WindowCalendar calendar;

  /** By day. A zone's rules are slow, and unsorted input changes its day with every event. */
  private final Long2LongOpenHashMap knownStarts = new Long2LongOpenHashMap();

  private long cellStart;
  private long cellEnd;

  private Grid(WindowCalendar calendar) {
    this.calendar = calendar;
  }

  public static Grid of(Span span, WindowCalendar calendar) {
    return within(span, span, calendar);
  }

  /** One cell for all times, although it is dated from 1970 and only {@code size} long. */
  static Grid all(Span size, WindowCalendar calendar) {
    return new Months(size.count(), calendar) {
      @Override
      long earlier(long time, int cells) {
        return super.earlier(Math.max(time, dayStart(0)), cells);
      }
    };
  }

  /** A grid of {@code step} that has an edge wherever the grid of {@code size} has one. */
  static Grid within(Span size, Span step, WindowCalendar calendar) {
    if (step.unit() == Span.Unit.MONTHS) {
      return new Months(step.count(), calendar);
    }
    if (step.isCalendar()) {
      int firstDay =
          size.unit() == Span.Unit.WEEKS
              ? (FIRST_MONDAY + calendar.weekStarts().getValue() - 1) % 7
              : 0;
      return new Days(step.nominalMillis() / DAY_MILLIS, firstDay, calendar);
    }
    boolean spansDays = !size.isCalendar() && size.nominalMillis() > DAY_MILLIS;
    return spansDays
        ? new Elapsed(step.nominalMillis(), calendar)
        : new PartsOfDay(step.nominalMillis(), calendar);
  }

  /**
   * The start of the range that lies {@code back} before {@code [from, to)}: by the calendar if it
   * is whole months, whole days or a window of a day, and otherwise by the clock.
   */
  public static long earlierRange(long from, long to, int back, WindowCalendar calendar) {
    for (Grid grid :
        List.of(
            new Months(1, calendar),
            new Days(1, 0, calendar),
            new PartsOfDay(Math.min(to - from, DAY_MILLIS), calendar))) {
      boolean even = !(grid instanceof PartsOfDay) || DAY_MILLIS % (to - from) == 0;
      if (even && grid.start(from) == from && grid.start(to) == to) {
        int cells = 0;
        for (long edge = from; edge < to; edge = grid.end(edge)) {
          cells++;
        }
        return grid.earlier(from, Math.multiplyExact(cells, back));
      }
    }
    return from - (to - from) * back;
  }

  /** The start of the cell that holds {@code time}. */
  public final long start(long time) {
    visit(time);
    return cellStart;
  }

  /** The end, exclusive, of the cell that holds {@code time}. */
  public final long end(long time) {
    visit(time);
    return cellEnd;
  }

  /** The start of the cell that lies {@code cells} before the one that holds {@code time}. */
  abstract long earlier(long time, int cells);

  /** The start of the cell after the one that starts at {@code start}. */
  long next(long start) {
    return earlier(start, -1);
  }

  private void visit(long time) {
    if (time < cellStart || time >= cellEnd) {
      cellStart = earlier(time, 0);
      cellEnd = next(cellStart);
    }
  }

  /** The last day since 1970 to have begun, so minutes that a clock repeats stay in the new one. */
  final long day(long time) {
    long day = Math.floorDiv(time, DAY_MILLIS) + 1;
    while (dayStart(day) > time) {
      day--;
    }
    return day;
  }

  final long dayStart(long day) {
    long start = knownStarts.getOrDefault(day, Long.MIN_VALUE);
    if (start == Long.MIN_VALUE) {
      if (knownStarts.size() == MAX_KNOWN_DAYS) {
        knownStarts.clear();
      }
      start = calendar.startMillis(LocalDate.ofEpochDay(day));
      knownStarts.put(day, start);
    }
    return start;
  }

  private static class Months extends Grid {
    private final int months;

    Months(int months, WindowCalendar calendar) {
      super(calendar);
      this.months = months;
    }

    @Override
    long earlier(long time, int cells) {
      LocalDate date = LocalDate.ofEpochDay(day(time));
      long month = (date.getYear() - 1970L) * 12 + date.getMonthValue() - 1;
      long first = (Math.floorDiv(month, months) - cells) * months;
      return dayStart(LocalDate.EPOCH.plusMonths(first).toEpochDay());
    }
  }

  private static final class Days extends Grid {
    private final long days;
    private final int firstDay;

    Days(long days, int firstDay, WindowCalendar calendar) {
      super(calendar);
      this.days = days;
      this.firstDay = firstDay;
    }

    @Override
    long earlier(long time, int cells) {
      long cell = Math.floorDiv(day(time) - firstDay, days);
      return dayStart((cell - cells) * days + firstDay);
    }
  }

  /** Starts again with each day, which may cut a day's last cell short. */
  private static final class PartsOfDay extends Grid {
    private final long millis;
    private final Grid days;

    PartsOfDay(long millis, WindowCalendar calendar) {
      super(calendar);
      this.millis = millis;
      this.days = new Days(1, 0, calendar);
    }

    @Override
    long earlier(long time, int cells) {
      long dayStart = days.start(time);
      long cell = (time - dayStart) / millis - cells;
      while (cell < 0) {
        long dayEnd = dayStart;
        dayStart = days.earlier(dayEnd - 1, 0);
        cell += (dayEnd - dayStart + millis - 1) / millis;
      }
      return dayStart + cell * millis;
    }

    @Override
    long next(long start) {
      return Math.min(start + millis, days.end(start));
    }
  }

  private static final class Elapsed extends Grid {
    private final long millis;
    private final long origin;

    Elapsed(long millis, WindowCalendar calendar) {
      super(calendar);
      this.millis = millis;
      this.origin = dayStart(0);
    }

    @Override
    long earlier(long time, int cells) {
      return origin + (Math.floorDiv(time - origin, millis) - cells) * millis;
    }
  }
}
