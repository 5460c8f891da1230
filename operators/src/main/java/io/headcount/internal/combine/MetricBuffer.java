package io.headcount.internal.combine;

import io.headcount.api.Field;
import io.headcount.api.Filter;
import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Slicer;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts events into slices, groups and sets, once for all the metrics that read them alike. A slice
 * here ends wherever that of any of the metrics does.
 */
final class MetricBuffer<T> {
  /** A much longer step would get its entries in needlessly small pieces. */
  private static final int MAX_STEP_RATIO = 12;

  private final Reading<T> reading;
  private final List<Plan> plans = new ArrayList<>();
  private final @Nullable Filter<T> filter;
  private final Field<T, String>[] fields;
  private final Filter<T>[] whereSets;
  private final Field<T, BigDecimal>[] measured;
  private final int[] measuredSets;
  private final @Nullable String[] group;
  private final boolean[] inSet;

  private Long2ObjectLinkedOpenHashMap<SliceBuffer> slices = new Long2ObjectLinkedOpenHashMap<>();
  private @Nullable SliceBuffer current;
  private @Nullable SliceBuffer flushed;
  private long firstEndMillis = Long.MAX_VALUE;
  private long watermark = Long.MIN_VALUE;
  private long lateBeforeMillis = Long.MIN_VALUE;

  @SuppressWarnings({"unchecked", "rawtypes"})
  MetricBuffer(Reading<T> reading, Plan plan) {
    this.reading = reading;
    plans.add(plan);
    filter = reading.filter();
    fields = reading.fields().toArray(new Field[0]);
    whereSets = reading.whereSets().toArray(new Filter[0]);
    measured = reading.measured().toArray(new Field[0]);
    measuredSets = reading.measuredSets().stream().mapToInt(set -> set).toArray();
    group = new String[fields.length];
    inSet = new boolean[plan.sets().size()];
    inSet[0] = true;
  }

  /** Serves another metric too, if it can, and says whether it does. */
  boolean share(Reading<T> other, Plan plan) {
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

  /** Whether the time is late for any of the metrics. */
  boolean isLate(long timeMillis) {
    return timeMillis < lateBeforeMillis;
  }

  /** Returns the heap that the event takes. */
  long add(T event, long timeMillis, EventIds<T> ids) {
    long bytes = 0;
    SliceBuffer slice = current;
    if (slice == null || timeMillis < slice.startMillis || timeMillis >= slice.endMillis) {
      int before = slices.size();
      slice = sliceAt(timeMillis);
      current = slice;
      bytes += (long) (slices.size() - before) * SliceBuffer.EMPTY_BYTES;
    }
    for (int field = 0; field < fields.length; field++) {
      group[field] = fields[field].of(event);
    }
    int index = slice.groupOf(group);
    bytes += slice.takeGroupBytes();
    int cell = index * inSet.length;
    bytes += slice.add(cell, ids);
    for (int set = 1; set < inSet.length; set++) {
      inSet[set] = whereSets[set - 1].test(event);
      if (inSet[set]) {
        bytes += slice.add(cell + set, ids);
      }
    }
    for (int measure = 0; measure < measured.length; measure++) {
      BigDecimal value = inSet[measuredSets[measure]] ? measured[measure].of(event) : null;
      if (value != null) {
        slice.measure(index, measure, value);
      }
    }
    return bytes;
  }

  /** Whether a window that some buffered event is in ends at or before this watermark. */
  boolean holdsEventsFor(long watermark) {
    return firstEndMillis - 1 <= watermark && !slices.isEmpty();
  }

  /** The buffer must hold no events for this watermark. */
  void advance(long next) {
    watermark = next;
    for (Plan plan : plans) {
      lateBeforeMillis = Math.max(lateBeforeMillis, plan.slicer().lateBefore(watermark));
    }
  }

  void drain(Outbox outbox) {
    if (!slices.isEmpty()) {
      for (SliceBuffer slice : slices.values()) {
        slice.settle();
        outbox.add(slice, plans, watermark);
        if (flushed == null || slice.ids.length > flushed.ids.length) {
          flushed = slice;
        }
      }
      slices = new Long2ObjectLinkedOpenHashMap<>();
      current = null;
      firstEndMillis = Long.MAX_VALUE;
    }
  }

  private static long stepMillis(Plan plan) {
    return plan.metric().windows().step().nominalMillis();
  }

  private SliceBuffer sliceAt(long timeMillis) {
    if (timeMillis < -Slicer.MAX_TIME || timeMillis > Slicer.MAX_TIME) {
      throw new IllegalArgumentException(
          "an event's timestamp must be epoch milliseconds, but was %d; assign timestamps first"
              .formatted(timeMillis));
    }
    long start = Long.MIN_VALUE;
    long end = Long.MAX_VALUE;
    for (int i = 0; i < plans.size(); i++) {
      start = Math.max(start, plans.get(i).slicer().sliceStart(timeMillis));
      end = Math.min(end, plans.get(i).slicer().sliceEnd(timeMillis));
    }
    SliceBuffer slice = slices.get(start);
    if (slice == null) {
      slice = new SliceBuffer(plans.get(0), start, end);
      if (flushed != null) {
        slice.inherit(flushed);
        flushed = null;
      }
      slices.put(start, slice);
      firstEndMillis = Math.min(firstEndMillis, slice.endMillis);
    }
    return slice;
  }
}
