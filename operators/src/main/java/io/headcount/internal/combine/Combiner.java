package io.headcount.internal.combine;

import io.headcount.api.Metric;
import io.headcount.internal.plan.JobPlan;
import io.headcount.internal.plan.Plan;
import io.headcount.internal.wire.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Gathers events for all metrics, within a budget, and sends them on as batches by shard. */
final class Combiner<T> {
  private final MetricBuffer<T>[] metrics;
  private final EventIds<T> ids;
  private final Outbox outbox;
  private final long budgetBytes;
  private final Consumer<Batch> out;
  private long heldBytes;
  private long newestMillis = Long.MIN_VALUE;
  private long sentNewestMillis = Long.MIN_VALUE;
  private long watermark = Long.MIN_VALUE;

  @SuppressWarnings({"unchecked", "rawtypes"})
  Combiner(JobPlan<T> job, long budgetBytes, Consumer<Batch> out) {
    Map<String, Plan> plans = job.plans();
    List<MetricBuffer<T>> buffers = new ArrayList<>();
    for (Metric<T> metric : job.metrics()) {
      Plan plan = Objects.requireNonNull(plans.get(metric.name()));
      Reading<T> reading = Reading.of(metric, plan);
      if (buffers.stream().noneMatch(buffer -> buffer.share(reading, plan))) {
        buffers.add(new MetricBuffer<>(reading, plan));
      }
    }
    this.metrics = buffers.toArray(new MetricBuffer[0]);
    this.ids = new EventIds<>(job.ids(), job.shards());
    this.outbox = new Outbox(job.shards(), ids);
    this.budgetBytes = budgetBytes;
    this.out = out;
  }

  /** Takes an event, and returns whether it is late for any metric. */
  boolean add(T event, long timeMillis) {
    boolean late = false;
    boolean idsRead = false;
    for (MetricBuffer<T> metric : metrics) {
      if (metric.sees(event)) {
        if (!idsRead) {
          ids.read(event);
          idsRead = true;
        }
        late |= metric.isLate(timeMillis);
        heldBytes += metric.add(event, timeMillis, ids);
      }
    }
    newestMillis = Math.max(newestMillis, timeMillis);
    if (heldBytes + 2 * ids.stringBytes() > budgetBytes) {
      flush();
    }
    return late;
  }

  /** Sends the events that must reach fold before this watermark does. */
  void advance(long next) {
    if (next <= watermark) {
      return;
    }
    watermark = next;
    boolean due = next == Long.MAX_VALUE;
    for (MetricBuffer<T> metric : metrics) {
      due |= metric.holdsEventsFor(next);
    }
    if (due) {
      flush();
    }
    for (MetricBuffer<T> metric : metrics) {
      metric.advance(next);
    }
  }

  long watermark() {
    return watermark;
  }

  void flush() {
    for (MetricBuffer<T> metric : metrics) {
      metric.drain(outbox);
    }
    outbox.send(newestMillis, newestMillis > sentNewestMillis, out);
    sentNewestMillis = newestMillis;
    heldBytes = 0;
  }
}
