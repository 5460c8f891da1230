package io.headcount.internal.combine;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.wire.Measure;
import io.headcount.internal.wire.Tally;
import io.headcount.state.IdSet;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One metric's events in one slice, since the last flush. Ids are only appended here, each with its
 * cell: its group times the number of stored sets, plus its set.
 */
final class SliceBuffer {
  /** The heap that a buffer takes before it holds anything. */
  static final int EMPTY_BYTES = 600;

  /** An id and its cell here, with room to grow, and twice more while they are sorted. */
  static final int BYTES_PER_ID = 40;

  final long startMillis;
  final long endMillis;
  final boolean late;
  final int sets;
  final GroupTable groups;
  final List<WholeSet> wholeSets = new ArrayList<>();
  long[] ids;
  int[] cells;
  int size;

  private final int measureCount;
  private long[] events;
  private @Nullable Measure[] measures;

  /** Ids that an event brought as a ready-made set. */
  record WholeSet(int cell, IdSet ids) {}

  SliceBuffer(Plan plan, long startMillis, long endMillis, boolean late) {
    this.startMillis = startMillis;
    this.endMillis = endMillis;
    this.late = late;
    this.sets = plan.sets().size();
    this.groups = new GroupTable(plan.fields().size());
    this.measureCount = plan.measures().size();
    this.events = new long[sets];
    this.measures = new Measure[measureCount];
    this.ids = new long[4];
    this.cells = new int[4];
  }

  /** Takes over the arrays of a buffer that was flushed, rather than growing its own. */
  void inherit(SliceBuffer flushed) {
    ids = flushed.ids;
    cells = flushed.cells;
  }

  /** Makes room for the newest group, and returns the heap that it takes. */
  long groupAdded() {
    if (groups.size() * sets > events.length) {
      events = Arrays.copyOf(events, events.length * 2);
      measures = Arrays.copyOf(measures, measures.length * 2);
    }
    return 96 + 3L * groups.keyLength(groups.size() - 1) + 20L * sets + 160L * measureCount;
  }

  /** Counts an event in a cell and adds its ids. Returns the heap that they take. */
  long add(int cell, EventIds<?> added) {
    events[cell]++;
    if (added.count == 1 && size < ids.length && added.sets.isEmpty()) {
      ids[size] = added.single[0];
      cells[size++] = cell;
      return BYTES_PER_ID;
    }
    return addMany(cell, added);
  }

  void measure(int group, int index, BigDecimal value) {
    int at = group * measureCount + index;
    measures[at] = Measure.merged(measures[at], Measure.of(value));
  }

  /** The group's tally the first time, and nothing after, so that only one shard gets it. */
  Tally takeTally(int group) {
    if (!hasTally(group)) {
      return Tally.NONE;
    }
    Tally tally =
        new Tally(
            Arrays.copyOfRange(events, group * sets, (group + 1) * sets),
            Arrays.copyOfRange(measures, group * measureCount, (group + 1) * measureCount));
    events[group * sets] = 0;
    return tally;
  }

  boolean hasTally(int group) {
    return events[group * sets] > 0;
  }

  private long addMany(int cell, EventIds<?> added) {
    if (size + added.count > ids.length) {
      ids = Arrays.copyOf(ids, Math.max(size + added.count, size * 2));
      cells = Arrays.copyOf(cells, ids.length);
    }
    System.arraycopy(added.single, 0, ids, size, added.count);
    Arrays.fill(cells, size, size + added.count, cell);
    size += added.count;
    long bytes = (long) BYTES_PER_ID * added.count;
    for (IdSet set : added.sets) {
      wholeSets.add(new WholeSet(cell, set));
      bytes += 32 + 2 * set.heapBytes();
    }
    return bytes;
  }
}
