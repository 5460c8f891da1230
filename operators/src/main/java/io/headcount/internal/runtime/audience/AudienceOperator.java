package io.headcount.internal.runtime.audience;

import io.headcount.api.Audience;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.StageOperator;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.ListPart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sends the batches of the audiences, which a thread reads. It has no state: every run reads each
 * list again, and fold passes over a version that it has.
 *
 * <p>It is one task, whose input is the watermarks of all source tasks and each one's word that the
 * job's meaning is agreed. So it runs for as long as any of them does, and no task of fold is ever
 * ahead of its watermark.
 */
public final class AudienceOperator extends StageOperator<Boolean, Batch>
    implements BoundedOneInput {
  private static final long POLL_MILLIS = 10;
  private static final int MAX_WAITING = 2;

  private final JobPlan<?> job;
  private transient @Nullable ScheduledExecutorService thread;
  private transient BlockingQueue<List<Batch>> waiting;
  private transient List<Future<?>> firstLoads;
  private transient long watermark;

  public AudienceOperator(JobPlan<?> job) {
    this.job = job;
  }

  /** The audiences that the job counts. */
  public static Collection<Audience> audiencesOf(JobPlan<?> job) {
    Map<String, Audience> byName = new LinkedHashMap<>();
    for (MetricPlan plan : job.plans().values()) {
      for (String name : plan.program().audiences()) {
        Audience audience = Objects.requireNonNull(plan.metric().audiences().get(name));
        MetricPlan.require(
            audience.equals(byName.computeIfAbsent(name, added -> audience)),
            "two metrics have different audiences named '%s'; give them the same one"
                .formatted(name));
      }
    }
    return byName.values();
  }

  @Override
  public void open() {
    waiting = new ArrayBlockingQueue<>(MAX_WAITING);
    firstLoads = new ArrayList<>();
    watermark = Long.MIN_VALUE;
  }

  @Override
  public void processElement(StreamRecord<Boolean> agreed) {
    startReading();
  }

  /** Never passes idleness on: fold could then overtake the watermark that a new version names. */
  @Override
  public void processWatermarkStatus(WatermarkStatus status) {}

  @Override
  public void processWatermark(Watermark mark) throws Exception {
    watermark = mark.getTimestamp();
    super.processWatermark(mark);
  }

  @Override
  public void endInput() throws Exception {
    // Source tasks that had finished in the restored state have sent nothing.
    startReading();
    while (!firstLoads.isEmpty()) {
      send(waiting.poll(POLL_MILLIS, TimeUnit.MILLISECONDS));
      sendWaiting();
    }
  }

  @Override
  public void close() throws Exception {
    if (thread != null) {
      thread.shutdownNow();
    }
    super.close();
  }

  private void startReading() {
    if (thread != null) {
      return;
    }
    thread =
        Executors.newSingleThreadScheduledExecutor(
            new ExecutorThreadFactory("headcount-audiences"));
    for (Audience audience : audiencesOf(job)) {
      var reader =
          new AudienceReader(audience, job, budget().audience() / (MAX_WAITING + 1), this::offer);
      firstLoads.add(thread.submit(reader::load));
      long refresh = audience.refresh().toMillis();
      if (!job.bounded()) {
        var unused =
            thread.scheduleWithFixedDelay(reader::load, refresh, refresh, TimeUnit.MILLISECONDS);
      }
    }
    every(POLL_MILLIS, this::sendWaiting);
  }

  private void offer(List<Batch> batches) {
    try {
      waiting.put(batches);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the task has ended");
    }
  }

  private void sendWaiting() throws InterruptedException, ExecutionException {
    // What a load has offered before it was done is sent below.
    Future<?> done = firstLoads.isEmpty() || !firstLoads.get(0).isDone() ? null : firstLoads.get(0);
    for (int left = waiting.size(); left > 0; left--) {
      send(waiting.poll());
    }
    if (done != null) {
      firstLoads.remove(0).get();
    }
  }

  private void send(@Nullable List<Batch> batches) {
    for (Batch batch : Objects.requireNonNullElse(batches, List.<Batch>of())) {
      ListPart part = Objects.requireNonNull(batch.list());
      if (part.phase() == ListPart.Phase.FAILURE && batch.shard() == 0) {
        remind(
            "The audience '{}' stays as it was, since it cannot be read: {}",
            part.audience(),
            part.text());
      }
      emit(
          part.phase() == ListPart.Phase.END
              ? Batch.of(part.at(watermark), batch.shard(), List.of(), Chunk.EMPTY)
              : batch);
    }
  }
}
