package io.headcount.bench.traffic;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Generates traffic inside the job, with timestamps and watermarks. Reader r of n makes every n-th
 * event from r on. Readers ask for no splits, so the source cannot be restored.
 */
public final class VisitSource
    implements Source<Visit, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
  private static final int EVENTS_PER_POLL = 1024;
  private static final int POLLS_PER_WATERMARK = 16;
  private static final BlockingQueue<CompletableFuture<Void>> STOPPED = new LinkedBlockingQueue<>();

  // Lends its enumerator and serializers.
  private final NumberSequenceSource splits = new NumberSequenceSource(0, 0);
  private final Traffic traffic;
  private final long seed;
  private final int checkpoints;
  private final long latenessMillis;

  /**
   * With checkpoints above zero, readers stop for one at that many evenly spaced places. The
   * watermark trails the stream by the lateness.
   */
  public VisitSource(Traffic traffic, long seed, int checkpoints, Duration lateness) {
    this.traffic = traffic;
    this.seed = seed;
    this.checkpoints = checkpoints;
    this.latenessMillis = lateness.toMillis();
  }

  public DataStream<Visit> in(StreamExecutionEnvironment env) {
    return env.fromSource(
        this, WatermarkStrategy.noWatermarks(), "visits", Types.POJO(Visit.class));
  }

  /** Waits until this many readers in this JVM have stopped, acts, and lets them go on. */
  public static void atNextStop(int readers, Runnable action) throws InterruptedException {
    List<CompletableFuture<Void>> stopped = new ArrayList<>();
    while (stopped.size() < readers) {
      stopped.add(STOPPED.take());
    }
    action.run();
    stopped.forEach(reader -> reader.complete(null));
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.BOUNDED;
  }

  @Override
  public SourceReader<Visit, NumberSequenceSplit> createReader(SourceReaderContext context) {
    return new Reader(context.getIndexOfSubtask(), context.currentParallelism());
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context) {
    return splits.restoreEnumerator(context, List.of());
  }

  @Override
  public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
      SplitEnumeratorContext<NumberSequenceSplit> context, Collection<NumberSequenceSplit> state) {
    throw new UnsupportedOperationException("generated traffic cannot be restored");
  }

  @Override
  public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
    return splits.getSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Collection<NumberSequenceSplit>>
      getEnumeratorCheckpointSerializer() {
    return splits.getEnumeratorCheckpointSerializer();
  }

  private final class Reader implements SourceReader<Visit, NumberSequenceSplit> {
    private final Visits visits = new Visits(traffic, seed);
    private final int stride;
    private long next;
    private long polls;
    private int stopsPassed;
    private CompletableFuture<Void> available = CompletableFuture.completedFuture(null);

    Reader(int first, int stride) {
      this.next = first;
      this.stride = stride;
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Visit> output) {
      if (!available.isDone()) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      boolean stopsAhead = stopsPassed < checkpoints;
      long stop =
          stopsAhead ? traffic.events() * (stopsPassed + 1) / checkpoints : traffic.events();
      long end = Math.min(stop, next + (long) EVENTS_PER_POLL * stride);
      long index = next;
      for (; index < end; index += stride) {
        Visit visit = visits.at(index);
        output.collect(visit, visit.millis);
      }
      next = index;
      if (++polls % POLLS_PER_WATERMARK == 0) {
        long oldestToCome = traffic.millisAt(Math.min(next, stop - 1)) - latenessMillis;
        output.emitWatermark(new Watermark(oldestToCome - 1));
      }
      if (next < stop) {
        return InputStatus.MORE_AVAILABLE;
      }
      if (!stopsAhead) {
        return InputStatus.END_OF_INPUT;
      }
      stopsPassed++;
      available = new CompletableFuture<>();
      STOPPED.add(available);
      return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public List<NumberSequenceSplit> snapshotState(long checkpointId) {
      return List.of();
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return available;
    }

    @Override
    public void start() {}

    @Override
    public void addSplits(List<NumberSequenceSplit> assigned) {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }
}
