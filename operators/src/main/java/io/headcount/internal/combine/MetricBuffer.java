package io.headcount.internal.combine;

import io.headcount.api.Column;
import io.headcount.api.Field;
import io.headcount.api.Filter;
import io.headcount.api.Metric;
import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Slicer;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sorts one metric's events into slices, groups and sets. */
final class MetricBuffer<T> {
  private final Plan plan;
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
  private long lateBeforeMillis = Long.MIN_VALUE;

  @SuppressWarnings({"unchecked", "rawtypes"})
  MetricBuffer(Metric<T> metric, Plan plan) {
    this.plan = plan;
    filter = metric.filter();
    List<Field<T, String>> keyed = new ArrayList<>(metric.by().values());
    Metric.Overlap<T> overlap = metric.overlap();
    if (overlap != null) {
      keyed.add(overlap.value());
    }
    fields = keyed.toArray(new Field[0]);
    whereSets =
        plan.sets().stream()
            .skip(1)
            .map(name -> Objects.requireNonNull(metric.whereSets().get(name)))
            .toArray(Filter[]::new);
    measured = new Field[plan.measures().size()];
    for (Column<T> column : metric.columns()) {
      if (column instanceof Column.Aggregate<T> aggregate) {
        measured[plan.measures().indexOf(plan.measureOf(aggregate))] = aggregate.value();
      }
    }
    measuredSets = plan.measures().stream().mapToInt(Plan.Measured::set).toArray();
    group = new String[fields.length];
    inSet = new boolean[plan.sets().size()];
    inSet[0] = true;
  }

  Plan plan() {
    return plan;
  }

  boolean sees(T event) {
    return filter == null || filter.test(event);
  }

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
  void advance(long watermark) {
    lateBeforeMillis = plan.slicer().lateBefore(watermark);
  }

  void drain(Consumer<SliceBuffer> consumer) {
    if (!slices.isEmpty()) {
      for (SliceBuffer slice : slices.values()) {
        slice.settle();
        consumer.accept(slice);
        if (flushed == null || slice.ids.length > flushed.ids.length) {
          flushed = slice;
        }
      }
      slices = new Long2ObjectLinkedOpenHashMap<>();
      current = null;
      firstEndMillis = Long.MAX_VALUE;
    }
  }

  private SliceBuffer sliceAt(long timeMillis) {
    if (timeMillis < -Slicer.MAX_TIME || timeMillis > Slicer.MAX_TIME) {
      throw new IllegalArgumentException(
          "an event's timestamp must be epoch milliseconds, but was %d; assign timestamps first"
              .formatted(timeMillis));
    }
    long start = plan.slicer().sliceStart(timeMillis);
    SliceBuffer slice = slices.get(start);
    if (slice == null) {
      slice = new SliceBuffer(plan, start, plan.slicer().sliceEnd(timeMillis), isLate(timeMillis));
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
