package io.headcount.internal.runtime.combine;

import io.headcount.api.Bundle;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.codec.Measure;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.state.IdSet;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@link MetricBuffer}'s events in one slice, since the last flush. Ids are only appended here,
 * each with its cell: its group times the number of stored sets, plus its set.
 *
 * <p>Once there are many groups, they are looked up a run of events at a time. Until {@link
 * #settle}, each event of the run stands in a group of its own, numbered after the known ones.
 */
final class SliceBuffer {
  /** The heap that a buffer takes before it holds anything. */
  private static final int EMPTY_BYTES = 600;

  /** An id and its cell here, with room to grow, and twice more while they are sorted. */
  static final int BYTES_PER_ID = 40;

  private static final int RUN_EVENTS = 128;

  final long startMillis;
  final long endMillis;

  /** The cells of a group. Those of the tally's further views only count events. */
  final int sets;

  final List<WholeSet> wholeSets = new ArrayList<>();
  final TraceBuffer[] traces;

  /** False if it only corrects steps that have closed. */
  boolean isOpen;

  GroupTable groups;
  long[] ids;
  int[] cells;
  int size;

  private final int measureCount;
  private long[] events;
  private @Nullable Measure[] measures;
  private long groupBytes = EMPTY_BYTES;

  /** The group values of the run's events, one event after another. */
  private @Nullable String[] run = {};

  private int runEvents;
  private int idsBeforeRun;
  private int wholeSetsBeforeRun;

  /** Ids that an event brought as a ready-made set. */
  record WholeSet(int cell, IdSet ids) {}

  SliceBuffer(MetricPlan plan, long startMillis, long endMillis) {
    this.startMillis = startMillis;
    this.endMillis = endMillis;
    this.sets = plan.sets().size() * plan.tallies().views();
    this.groups = new GroupTable(plan.fields().size());
    this.measureCount = plan.measures().size() * plan.tallies().views();
    this.events = new long[sets];
    this.measures = new Measure[measureCount];
    this.traces =
        plan.program().traces().stream().map(TraceBuffer::new).toArray(TraceBuffer[]::new);
    this.ids = new long[4];
    this.cells = new int[4];
  }

  /** Takes over the arrays of a buffer that was flushed, rather than growing its own. */
  void inherit(SliceBuffer flushed) {
    ids = flushed.ids;
    cells = flushed.cells;
    groups = flushed.groups;
    groups.clear();
    for (int i = 0; i < traces.length; i++) {
      traces[i].inherit(flushed.traces[i]);
    }
  }

  /** The heap that {@link #inherit} would keep in use. */
  long inheritedBytes() {
    long bytes = 12L * ids.length + groups.heapBytes();
    for (TraceBuffer trace : traces) {
      bytes += trace.inheritedBytes();
    }
    return bytes;
  }

  /**
   * The number under which to add an event with the values from this offset, before the next call.
   */
  int groupOf(@Nullable String[] values, int offset) {
    if (groups.isLarge()) {
      return joinRun(values, offset);
    }
    int known = groups.size();
    int group = groups.intern(values, offset);
    if (group == known) {
      reach(group);
      weigh(group);
    }
    return group;
  }

  /** The heap that the buffer and its groups have taken since the last call. */
  long takeGroupBytes() {
    long bytes = groupBytes;
    groupBytes = 0;
    return bytes;
  }

  /** Moves the run's events to their groups. */
  void settle() {
    if (runEvents == 0) {
      return;
    }
    int first = groups.size();
    int[] found = groups.internAll(run, runEvents);
    for (int event = 0; event < runEvents; event++) {
      if (found[event] != first + event) {
        move(first + event, found[event]);
      }
      found[event] = (found[event] - first - event) * sets;
    }
    for (int i = idsBeforeRun; i < size; i++) {
      cells[i] += found[cells[i] / sets - first];
    }
    for (int i = wholeSetsBeforeRun; i < wholeSets.size(); i++) {
      WholeSet whole = wholeSets.get(i);
      wholeSets.set(i, new WholeSet(whole.cell + found[whole.cell / sets - first], whole.ids));
    }
    for (TraceBuffer trace : traces) {
      trace.regroup(group -> group + found[group - first] / sets);
    }
    for (int group = first; group < groups.size(); group++) {
      weigh(group);
    }
    runEvents = 0;
  }

  /** Counts an event in a cell and adds its ids. Returns the heap that they take. */
  long add(int cell, EventIds<?> added) {
    if (added.count == 1 && added.sets.isEmpty()) {
      return add(cell, added.single[0]);
    }
    events[cell]++;
    return addMany(cell, added);
  }

  /** The same for an event of {@link Bundle.Columns}. */
  long addIfAny(int cell, long id) {
    if (id == Bundle.Columns.NO_ID) {
      count(cell);
      return 0;
    }
    return add(cell, id);
  }

  private long add(int cell, long id) {
    events[cell]++;
    makeRoom(1);
    ids[size] = id;
    cells[size++] = cell;
    return BYTES_PER_ID;
  }

  /** Counts an event in a cell, without its ids. */
  void count(int cell) {
    events[cell]++;
  }

  void measure(int group, int index, BigDecimal value) {
    int at = group * measureCount + index;
    measures[at] = Measure.merged(measures[at], Measure.of(value));
  }

  /** The group's tally the first time, and nothing after, so that only one shard gets it. */
  GroupTally takeTally(int group) {
    if (!hasTally(group)) {
      return GroupTally.NONE;
    }
    GroupTally tally =
        sets == 1 && measureCount == 0
            ? GroupTally.ofEvents(events[group])
            : new GroupTally(
                Arrays.copyOfRange(events, group * sets, (group + 1) * sets),
                Arrays.copyOfRange(measures, group * measureCount, (group + 1) * measureCount));
    events[group * sets] = 0;
    return tally;
  }

  /**
   * Reads the keys and tallies of some ids' groups in a short loop, so that the processor fetches
   * many at once and they are in its cache when they are written.
   */
  void prefetch(int from, int to) {
    byte[] keys = groups.keys();
    for (int i = from; groups.isLarge() && i < to; i++) {
      groups.prefetched += events[cells[i]] + keys[groups.keyOffset(cells[i] / sets)];
    }
  }

  boolean hasTally(int group) {
    return events[group * sets] > 0;
  }

  private int joinRun(@Nullable String[] values, int offset) {
    if (runEvents == RUN_EVENTS) {
      settle();
    }
    if (runEvents == 0) {
      run = new String[RUN_EVENTS * groups.width];
      idsBeforeRun = size;
      wholeSetsBeforeRun = wholeSets.size();
      for (TraceBuffer trace : traces) {
        trace.settle();
      }
      reach(groups.size() + RUN_EVENTS);
    }
    for (int field = 0; field < groups.width; field++) {
      run[runEvents * groups.width + field] = values[offset + field];
    }
    return groups.size() + runEvents++;
  }

  private void move(int from, int to) {
    for (int set = 0; set < sets; set++) {
      events[to * sets + set] += events[from * sets + set];
      events[from * sets + set] = 0;
    }
    for (int i = 0; i < measureCount; i++) {
      int at = to * measureCount + i;
      measures[at] = Measure.merged(measures[at], measures[from * measureCount + i]);
      measures[from * measureCount + i] = null;
    }
  }

  private void reach(int group) {
    if ((group + 1) * sets > events.length) {
      events = Arrays.copyOf(events, 2 * group * sets);
      measures = Arrays.copyOf(measures, 2 * group * measureCount);
    }
  }

  private void weigh(int group) {
    groupBytes += 96 + 3L * groups.keyLength(group) + 20L * sets + 160L * measureCount;
  }

  private void makeRoom(int more) {
    if (size + more > ids.length) {
      ids = Arrays.copyOf(ids, Math.max(size + more, size * 2));
      cells = Arrays.copyOf(cells, ids.length);
    }
  }

  private long addMany(int cell, EventIds<?> added) {
    makeRoom(added.count);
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
