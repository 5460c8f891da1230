package io.headcount.internal.runtime.combine;

import io.headcount.api.Bundle;
import io.headcount.api.Gap;
import io.headcount.api.IdKind;
import io.headcount.api.Metric;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.StringLists;
import io.headcount.internal.wire.Batch;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** Gathers events for all metrics, within a budget, and sends them on as batches by shard. */
final class Combiner<T> {
  /** In some metric, none of the event's windows takes it any more. */
  static final int LATE = 1;

  /** Some metric could not take the event's id or group. */
  static final int REJECTED = 2;

  /** Some metric could not read one of the event's values. */
  static final int UNREADABLE = 4;

  /** Some metric took the event for a step that had closed. */
  static final int CORRECTION = 8;

  private final MetricBuffer<T>[] metrics;

  /** The buffers of marks whose metrics pick out unreadable events. */
  private final MetricBuffer<T>[] watching;

  private final List<MetricBuffer<T>> buffers = new ArrayList<>();
  private final EventIds<T> ids;
  private final EventIds<T>[] furtherIds;
  private final StringLists strings;
  private final Bounds bounds;
  private final Outbox outbox;
  private final long budgetBytes;
  private long heldBytes;

  /** The part of that which may stay through the flush for a watermark. */
  private long correctionBytes;

  /** Of many events, not zero for those that some metric sees. */
  private long[] seen = {};

  private long newestMillis = Long.MIN_VALUE;
  private long sentNewestMillis = Long.MIN_VALUE;
  private long watermark = Long.MIN_VALUE;

  @SuppressWarnings({"unchecked", "rawtypes"})
  Combiner(JobPlan<T> job, long budgetBytes, Consumer<Batch> out) {
    this.strings = new StringLists(job);
    this.ids = new EventIds<>(job.ids(), strings);
    EventIds<T> noIds = new EventIds<>(job.ids(), strings);
    Map<IdKind<T>, EventIds<T>> byKind = new HashMap<>();
    Function<IdKind<T>, EventIds<T>> kinds =
        kind -> byKind.computeIfAbsent(kind, added -> new EventIds<>(added, strings));
    Map<String, MetricPlan> plans = job.plans();
    List<MetricBuffer<T>> watchers = new ArrayList<>();
    for (Metric<T> metric : job.metrics()) {
      MetricPlan plan = Objects.requireNonNull(plans.get(metric.name()));
      MetricBuffer<T> marks =
          new MetricBuffer<>(EventReading.ofMarks(metric), plan.marks(), noIds, kinds);
      bufferFor(EventReading.of(metric, plan), plan, kinds).marks.add(marks);
      if (metric.unreadable() != null) {
        watchers.add(marks);
      }
    }
    this.metrics = buffers.toArray(new MetricBuffer[0]);
    this.watching = watchers.toArray(new MetricBuffer[0]);
    for (MetricBuffer<T> metric : metrics) {
      buffers.addAll(metric.marks);
    }
    this.furtherIds = byKind.values().toArray(new EventIds[0]);
    this.bounds = new Bounds(plans.values());
    this.outbox = new Outbox(job.shards(), strings, budgetBytes / 2, out);
    this.budgetBytes = budgetBytes;
  }

  /** Takes an event. Returns zero, or a sum of the outcomes above. */
  int add(T event, long timeMillis) {
    int outcome = 0;
    boolean idsRead = false;
    for (MetricBuffer<T> metric : metrics) {
      if (metric.sees(event)) {
        if (!idsRead) {
          ids.read(event);
          for (EventIds<T> kind : furtherIds) {
            kind.read(event);
          }
          idsRead = true;
        }
        outcome |=
            !ids.oversized && metric.readGroup(event) ? count(metric, event, timeMillis) : REJECTED;
      }
    }
    for (MetricBuffer<T> marks : watching) {
      if (marks.sees(event)) {
        outcome |= mark(marks, event, timeMillis);
      }
    }
    // Time moves with every event, or one metric's filter and limits would show in another's rows.
    newestMillis = Math.max(newestMillis, timeMillis);
    bounds.addEvent(timeMillis, watermark);
    flushIfFull();
    return outcome;
  }

  /**
   * The time from which {@link #addAll} takes events, since they have no outcome. It is the
   * greatest long if some metric must read each event alone.
   */
  long columnsFromMillis() {
    long from = Long.MIN_VALUE;
    for (MetricBuffer<T> metric : metrics) {
      from = Math.max(from, metric.columns == null ? Long.MAX_VALUE : metric.openFromMillis());
    }
    return from;
  }

  void addAll(Bundle.Columns<T> events, long oldestMillis, long latestMillis) {
    int size = events.size();
    seen = LongArrays.ensureCapacity(seen, size, 0);
    Arrays.fill(seen, 0);
    long fromMillis = columnsFromMillis();
    for (MetricBuffer<T> metric : metrics) {
      ColumnReading<T> columns = Objects.requireNonNull(metric.columns);
      columns.read(events, fromMillis);
      for (int i = 0; i < size; i++) {
        seen[i] |= columns.sets[i];
      }
    }
    ids.read(events, seen);
    for (EventIds<T> kind : furtherIds) {
      kind.read(events, seen);
    }
    for (MetricBuffer<T> metric : metrics) {
      heldBytes += metric.addAll(events);
    }
    newestMillis = Math.max(newestMillis, latestMillis);
    for (int i = 0; bounds.mayMove(oldestMillis) && i < size; i++) {
      bounds.addEvent(events.timesMillis()[i], watermark);
    }
    flushIfFull();
  }

  private void flushIfFull() {
    if (heldBytes + 2 * strings.bytes() > budgetBytes) {
      flush();
    }
  }

  void add(Gap gap) {
    bounds.addGap(gap);
    flush();
  }

  /** Sends what must reach fold before this watermark does. */
  void advance(long next) {
    if (next <= watermark) {
      return;
    }
    watermark = next;
    boolean allDue = next == Long.MAX_VALUE || bounds.hasNews();
    boolean openDue = false;
    for (MetricBuffer<T> buffer : buffers) {
      allDue |= buffer.holdsCorrectionsFor(next);
      openDue |= buffer.holdsOpenEventsFor(next);
    }
    if (allDue || openDue) {
      // Corrections come a few to a slice, so they wait for more. A string's stand-in cannot wait.
      flush(allDue || strings.bytes() > 0);
    }
    for (MetricBuffer<T> buffer : buffers) {
      buffer.advance(next);
    }
  }

  long newestMillis() {
    return newestMillis;
  }

  long watermark() {
    return watermark;
  }

  void flush() {
    flush(true);
  }

  private void flush(boolean all) {
    for (MetricBuffer<T> buffer : buffers) {
      buffer.drain(outbox, budgetBytes / metrics.length, all);
    }
    outbox.send(newestMillis, newestMillis > sentNewestMillis, bounds.takeNews());
    sentNewestMillis = newestMillis;
    heldBytes = all ? 0 : correctionBytes;
    correctionBytes = heldBytes;
  }

  private int count(MetricBuffer<T> metric, T event, long timeMillis) {
    int outcome = hold(metric, event, timeMillis);
    if (metric.takeSkippedNumber()) {
      for (MetricBuffer<T> marks : metric.marks) {
        outcome |= mark(marks, event, timeMillis);
      }
    }
    return outcome;
  }

  /** Returns the event's lateness. */
  private int hold(MetricBuffer<T> buffer, T event, long timeMillis) {
    long bytes = buffer.add(event, timeMillis);
    int lateness = buffer.lateness(timeMillis);
    heldBytes += bytes;
    correctionBytes += lateness == 0 ? 0 : bytes;
    return lateness;
  }

  private int mark(MetricBuffer<T> marks, T event, long timeMillis) {
    if (marks.readGroup(event)) {
      hold(marks, event, timeMillis);
    }
    return UNREADABLE;
  }

  private MetricBuffer<T> bufferFor(
      EventReading<T> reading, MetricPlan plan, Function<IdKind<T>, EventIds<T>> kinds) {
    for (MetricBuffer<T> buffer : buffers) {
      if (buffer.share(reading, plan)) {
        return buffer;
      }
    }
    MetricBuffer<T> buffer = new MetricBuffer<>(reading, plan, ids, kinds);
    buffers.add(buffer);
    return buffer;
  }
}
