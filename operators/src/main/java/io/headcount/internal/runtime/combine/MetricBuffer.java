package io.headcount.internal.runtime.combine;

import io.headcount.api.Bundle;
import io.headcount.api.Field;
import io.headcount.api.Filter;
import io.headcount.api.IdKind;
import io.headcount.api.Metric;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Slicer;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sorts events into slices, groups and sets, once for all the metrics that read them alike. A slice
 * here ends wherever that of any of the metrics does.
 */
final class MetricBuffer<T> {
  /** A much longer step would get its entries in needlessly small pieces. */
  private static final int MAX_STEP_RATIO = 12;

  private final EventReading<T> reading;
  private final List<MetricPlan> plans = new ArrayList<>();
  private final @Nullable Filter<T> filter;
  private final Field<T, String>[] fields;
  private final @Nullable Combinations<T> combinations;

  /** By stored set, as are the next two; null for a set of all events. */
  private final @Nullable Filter<T>[] conditions;

  private final EventIds<T>[] idsOf;
  private final boolean[] holdsStrings;

  /** The ids of the sets of further kinds. */
  private final EventIds<T>[] further;

  private final Field<T, BigDecimal>[] measured;
  private final int[] measuredSets;
  private final @Nullable String[] group;
  private final boolean[] inSet;

  /** Whether it keeps one set and nothing else. */
  private final boolean isPlain;

  /** Null if its metrics must read each event alone. */
  final @Nullable ColumnReading<T> columns;

  /** The buffers for the {@link MetricPlan#marks} of this one's metrics. */
  final List<MetricBuffer<T>> marks = new ArrayList<>();

  private Long2ObjectLinkedOpenHashMap<SliceBuffer> slices = new Long2ObjectLinkedOpenHashMap<>();
  private @Nullable SliceBuffer current;
  private @Nullable SliceBuffer flushed;
  private long firstEndMillis = Long.MAX_VALUE;

  /** The oldest buffered event whose step had closed. It can wait until it would turn late. */
  private long oldestClosedMillis = Long.MAX_VALUE;

  private boolean skippedNumber;
  private long watermark = Long.MIN_VALUE;
  private long lateBeforeMillis = Long.MIN_VALUE;
  private long closedBeforeMillis = Long.MIN_VALUE;

  @SuppressWarnings({"unchecked", "rawtypes"})
  MetricBuffer(
      EventReading<T> reading,
      MetricPlan plan,
      EventIds<T> ids,
      Function<IdKind<T>, EventIds<T>> kinds) {
    this.reading = reading;
    plans.add(plan);
    filter = reading.filter();
    fields = reading.fields().toArray(new Field[0]);
    combinations = Combinations.of(reading.fields());
    further =
        reading.kindSets().stream().map(set -> kinds.apply(set.kind())).toArray(EventIds[]::new);
    conditions = new Filter[plan.sets().size()];
    idsOf = new EventIds[conditions.length];
    holdsStrings = new boolean[conditions.length];
    for (int set = 0; set < conditions.length; set++) {
      int kindSet = set - plan.ownSets().size();
      if (kindSet >= 0) {
        conditions[set] = reading.kindSets().get(kindSet).passes();
      } else if (set > 0) {
        conditions[set] = reading.whereSets().get(set - 1);
      }
      idsOf[set] = kindSet < 0 ? ids : further[kindSet];
      holdsStrings[set] = idsOf[set].areStrings();
    }
    reading.traces().forEach(trace -> idsOf[trace.firstSet()].watchRepeats());
    measured = reading.measured().toArray(new Field[0]);
    measuredSets = reading.measuredSets().stream().mapToInt(set -> set).toArray();
    group = new String[fields.length];
    inSet = new boolean[plan.sets().size()];
    inSet[0] = true;
    boolean onlyIds = combinations == null && measured.length == 0 && reading.traces().isEmpty();
    columns =
        onlyIds && conditions.length < Long.SIZE
            ? new ColumnReading<>(filter, fields, conditions)
            : null;
    isPlain = onlyIds && conditions.length == 1;
  }

  /** Serves another metric too, if it can, and says whether it does. */
  boolean share(EventReading<T> other, MetricPlan plan) {
    long mine = stepMillis(plans.get(0));
    long theirs = stepMillis(plan);
    if (!other.equals(reading)
        || Math.max(mine, theirs) > MAX_STEP_RATIO * Math.min(mine, theirs)) {
      return false;
    }
    plans.add(plan);
    return true;
  }

  boolean sees(T event) {
    return filter == null || filter.test(event);
  }

  /** Zero, {@link Combiner#LATE} or {@link Combiner#CORRECTION}: the worst of any metric. */
  int lateness(long timeMillis) {
    if (timeMillis >= closedBeforeMillis) {
      return 0;
    }
    return timeMillis < lateBeforeMillis ? Combiner.LATE : Combiner.CORRECTION;
  }

  /** From this time on, an event has no {@link #lateness}. */
  long openFromMillis() {
    return closedBeforeMillis;
  }

  /** Reads the event's group for {@link #add}, and returns whether the metric can take it. */
  boolean readGroup(T event) {
    for (int field = 0; field < fields.length; field++) {
      String value = fields[field].of(event);
      if (value != null && value.length() > Metric.MAX_VALUE_CHARS) {
        return false;
      }
      group[field] = value;
    }
    for (EventIds<T> ids : further) {
      if (ids.oversized) {
        return false;
      }
    }
    return combinations == null || combinations.read(event);
  }

  /** Whether an event since the last call had a number that was too long to aggregate. */
  boolean takeSkippedNumber() {
    boolean skipped = skippedNumber;
    skippedNumber = false;
    return skipped;
  }

  /** Adds the event whose group was read last. Returns the heap that it takes. */
  long add(T event, long timeMillis) {
    SliceBuffer slice = sliceOf(timeMillis);
    if (isPlain) {
      return slice.add(slice.groupOf(group, 0), idsOf[0]) + slice.takeGroupBytes();
    }
    return combinations == null
        ? addTo(slice, slice.groupOf(group, 0), 0, event, timeMillis)
        : addToEach(slice, combinations, event, timeMillis);
  }

  /** Adds the events that {@link #columns} read last. Returns the heap that they take. */
  long addAll(Bundle.Columns<T> events) {
    ColumnReading<T> read = Objects.requireNonNull(columns);
    long[] timesMillis = events.timesMillis();
    long[] ids = idsOf[0].column;
    long bytes = 0;
    for (int i = 0, size = events.size(); i < size; i++) {
      long sets = read.sets[i];
      if (sets != 0) {
        SliceBuffer slice = sliceOf(timesMillis[i]);
        int cell = slice.groupOf(read.groups, i * fields.length) * slice.sets;
        bytes += slice.takeGroupBytes() + slice.addIfAny(cell, ids[i]);
        while ((sets &= sets - 1) != 0) {
          int set = Long.numberOfTrailingZeros(sets);
          bytes += slice.addIfAny(cell + set, idsOf[set].column[i]);
        }
      }
    }
    return bytes;
  }

  private SliceBuffer sliceOf(long timeMillis) {
    SliceBuffer slice = current;
    if (slice == null || timeMillis < slice.startMillis || timeMillis >= slice.endMillis) {
      slice = sliceAt(timeMillis);
      current = slice;
    }
    return slice;
  }

  private long addToEach(SliceBuffer slice, Combinations<T> groups, T event, long timeMillis) {
    long bytes = 0;
    for (int combination = 0; combination < groups.count(); combination++) {
      int pastFirst = groups.select(combination, group);
      int index = slice.groupOf(group, 0);
      bytes += addTo(slice, index, pastFirst, event, timeMillis);
      for (int view = 1; view * inSet.length < slice.sets; view++) {
        if ((view & pastFirst) == 0) {
          for (int set = 0; set < inSet.length; set++) {
            if (inSet[set]) {
              slice.count(index * slice.sets + view * inSet.length + set);
            }
          }
          measure(slice, index, view, event);
        }
      }
    }
    return bytes;
  }

  private long addTo(SliceBuffer slice, int index, int pastFirst, T event, long timeMillis) {
    int cell = index * slice.sets;
    long bytes = slice.takeGroupBytes() + slice.add(cell, idsOf[0]);
    for (int set = 1; set < inSet.length; set++) {
      Filter<T> condition = conditions[set];
      inSet[set] = condition == null || condition.test(event);
      if (inSet[set]) {
        bytes += slice.add(cell + set, idsOf[set]);
      }
    }
    for (TraceBuffer trace : slice.traces) {
      bytes += trace.add(index, pastFirst, inSet, idsOf, timeMillis);
    }
    measure(slice, index, 0, event);
    return bytes;
  }

  private void measure(SliceBuffer slice, int index, int view, T event) {
    for (int measure = 0; measure < measured.length; measure++) {
      BigDecimal value = inSet[measuredSets[measure]] ? measured[measure].of(event) : null;
      if (value != null && isTooLong(value)) {
        skippedNumber = true;
      } else if (value != null) {
        slice.measure(index, view * measured.length + measure, value);
      }
    }
  }

  /** Whether an open step that some buffered event is in ends at or before this watermark. */
  boolean holdsOpenEventsFor(long watermark) {
    return firstEndMillis != Long.MAX_VALUE && firstEndMillis - 1 <= watermark;
  }

  /** Whether this watermark would make a buffered event of a closed step late. */
  boolean holdsCorrectionsFor(long watermark) {
    for (int i = 0; oldestClosedMillis != Long.MAX_VALUE && i < plans.size(); i++) {
      long lateBefore = plans.get(i).slicer().lateBefore(this.watermark);
      if (plans.get(i).slicer().lateBefore(watermark) > Math.max(lateBefore, oldestClosedMillis)) {
        return true;
      }
    }
    return false;
  }

  /** The buffer must hold no events for this watermark. */
  void advance(long next) {
    watermark = next;
    for (MetricPlan plan : plans) {
      Slicer slicer = plan.slicer();
      lateBeforeMillis = Math.max(lateBeforeMillis, slicer.lateBefore(watermark));
      long closed =
          slicer.corrects() ? slicer.sliceStart(Slicer.firstOpen(watermark)) : lateBeforeMillis;
      closedBeforeMillis = Math.max(closedBeforeMillis, closed);
    }
  }

  /**
   * Sends the slices: all, or those that some metric has yet to close. Keeps a slice's arrays for
   * the next one, if they take no more than {@code keepBytes}.
   */
  void drain(Outbox outbox, long keepBytes, boolean all) {
    if (slices.isEmpty()) {
      return;
    }
    var staying = new Long2ObjectLinkedOpenHashMap<SliceBuffer>();
    for (SliceBuffer slice : slices.values()) {
      if (!slice.isOpen && !all) {
        staying.put(slice.startMillis, slice);
        continue;
      }
      slice.settle();
      outbox.add(slice, holdsStrings, plans, watermark);
      if (slice.inheritedBytes() <= keepBytes
          && (flushed == null || slice.ids.length > flushed.ids.length)) {
        flushed = slice;
      }
    }
    slices = staying;
    current = null;
    firstEndMillis = Long.MAX_VALUE;
    oldestClosedMillis = all ? Long.MAX_VALUE : oldestClosedMillis;
  }

  private static boolean isTooLong(BigDecimal value) {
    return Math.abs((long) value.scale()) > Metric.MAX_DIGITS
        || value.precision() > Metric.MAX_DIGITS;
  }

  private static long stepMillis(MetricPlan plan) {
    return plan.metric().windows().step().nominalMillis();
  }

  private SliceBuffer sliceAt(long timeMillis) {
    long start = Long.MIN_VALUE;
    long end = Long.MAX_VALUE;
    for (int i = 0; i < plans.size(); i++) {
      start = Math.max(start, plans.get(i).slicer().sliceStart(timeMillis));
      end = Math.min(end, plans.get(i).slicer().sliceEnd(timeMillis));
    }
    SliceBuffer slice = slices.get(start);
    if (slice == null) {
      slice = new SliceBuffer(plans.get(0), start, end);
      slices.put(start, slice);
      for (MetricPlan plan : plans) {
        long stepEnd = plan.slicer().sliceEnd(timeMillis);
        if (plan.slicer().corrects() && stepEnd - 1 <= watermark) {
          oldestClosedMillis = Math.min(oldestClosedMillis, start);
        } else {
          firstEndMillis = Math.min(firstEndMillis, stepEnd);
          slice.isOpen = true;
        }
      }
      if (slice.isOpen && flushed != null) {
        slice.inherit(flushed);
        flushed = null;
      }
    }
    return slice;
  }
}
