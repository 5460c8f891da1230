package io.headcount.internal.eval.sequence;

import io.headcount.api.SetExpr;
import io.headcount.internal.codec.IdCells;
import io.headcount.internal.eval.events.CountingSort;
import io.headcount.internal.eval.events.EventScan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.store.Log;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/**
 * Gives each id's events in order of time, within a budget. Where they do not fit, as a bot's may
 * not, the logs are read once for each stretch of time that does, without decoding the chunks that
 * lie outside it.
 */
final class TimeOrder implements EventScan.Visitor {
  /** Its cell and time, with room to grow, and again while it is sorted. */
  private static final int BYTES_PER_EVENT = 32;

  private static final int STEP_BITS = SetExpr.MAX_STEPS;

  private final IdCells cells;
  private final int[] bitsOfSteps;
  private int limit;

  /** For each event its cell, and its time above a bit for each step that it could fill. */
  private int[] eventCells = new int[16];

  private long[] events = new long[16];
  private int size;
  private long fromMillis;
  private long untilMillis;

  /** By chunk, the times of its earliest and latest event, as the first reading finds them. */
  private final LongArrayList earliest = new LongArrayList();

  private final LongArrayList latest = new LongArrayList();
  private int chunk;

  /** Takes the instants of one cell in order, and then those of another. */
  @FunctionalInterface
  interface Visitor {
    void at(int cell, long timeMillis, Coincidence events);
  }

  TimeOrder(IdCells cells, int[] bitsOfSteps, long budgetBytes) {
    this.cells = cells;
    this.bitsOfSteps = bitsOfSteps;
    this.limit = (int) Math.max(16, Math.min(1 << 28, budgetBytes / BYTES_PER_EVENT));
  }

  void read(EventScan scan, List<Log> logs, Visitor visitor) throws IOException {
    int wanted = Arrays.stream(bitsOfSteps).reduce(0, (a, b) -> a | b);
    for (fromMillis = -Slicer.MAX_TIME;
        !logs.isEmpty() && fromMillis < Slicer.MAX_TIME;
        fromMillis = untilMillis) {
      untilMillis = Slicer.MAX_TIME;
      size = 0;
      chunk = -1;
      scan.read(logs, wanted, this);
      visit(visitor);
    }
  }

  @Override
  public boolean takesNextChunk() {
    if (++chunk < earliest.size()) {
      return earliest.getLong(chunk) < untilMillis && latest.getLong(chunk) >= fromMillis;
    }
    earliest.add(Long.MAX_VALUE);
    latest.add(Long.MIN_VALUE);
    return true;
  }

  @Override
  public void event(int group, long id, long timeMillis, int bits) {
    if (timeMillis < earliest.getLong(chunk)) {
      earliest.set(chunk, timeMillis);
    }
    if (timeMillis > latest.getLong(chunk)) {
      latest.set(chunk, timeMillis);
    }
    if (timeMillis < fromMillis || timeMillis >= untilMillis) {
      return;
    }
    if (size == events.length) {
      events = Arrays.copyOf(events, 2 * size);
      eventCells = Arrays.copyOf(eventCells, 2 * size);
    }
    int steps = 0;
    for (int step = 0; step < bitsOfSteps.length; step++) {
      steps |= (bits & bitsOfSteps[step]) == 0 ? 0 : 1 << step;
    }
    events[size] = timeMillis << STEP_BITS | steps;
    eventCells[size++] = cells.intern(group, id);
    if (size >= limit) {
      shorten();
    }
  }

  /** Leaves the later half of the stretch to another reading. */
  private void shorten() {
    long[] sorted = Arrays.copyOf(events, size);
    Arrays.sort(sorted);
    long firstMillis = sorted[0] >> STEP_BITS;
    untilMillis = Math.max(firstMillis + 1, sorted[size / 2] >> STEP_BITS);
    // One instant cannot be cut, but of like events an id can use only one for each step.
    Long2IntOpenHashMap alike = new Long2IntOpenHashMap();
    boolean oneInstant = untilMillis == firstMillis + 1;
    int kept = 0;
    for (int i = 0; i < size; i++) {
      long kind = (long) eventCells[i] << STEP_BITS | stepsOf(events[i]);
      if (events[i] >> STEP_BITS < untilMillis
          && (!oneInstant || alike.addTo(kind, 1) < bitsOfSteps.length)) {
        events[kept] = events[i];
        eventCells[kept++] = eventCells[i];
      }
    }
    size = kept;
    limit = Math.max(limit, 2 * size);
  }

  private void visit(Visitor visitor) {
    IdCells touched = size < cells.size() / 8 ? new IdCells() : null;
    // A step that touches few of a window's cells must not pay for all of them.
    for (int i = 0; touched != null && i < size; i++) {
      eventCells[i] = touched.intern(eventCells[i], 0);
    }
    CountingSort sorted =
        new CountingSort(
            (touched == null ? cells : touched).size(), eventCells, size, i -> events[i]);
    int[] ends = sorted.ends;
    long[] byCell = sorted.values;
    Coincidence instant = new Coincidence(bitsOfSteps.length);
    for (int cell = 0, at = 0; at < size; cell++) {
      if (ends[cell] - at > 1) {
        Arrays.sort(byCell, at, ends[cell]);
      }
      while (at < ends[cell]) {
        long timeMillis = byCell[at] >> STEP_BITS;
        for (instant.clear(); at < ends[cell] && byCell[at] >> STEP_BITS == timeMillis; at++) {
          instant.add(stepsOf(byCell[at]));
        }
        visitor.at(touched == null ? cell : touched.group(cell), timeMillis, instant);
      }
    }
  }

  private static int stepsOf(long event) {
    return (int) event & ((1 << STEP_BITS) - 1);
  }
}
