package io.headcount.api;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A list that keeps changing, in a whole job whose first source task has no events. */
class AudienceRefreshTest {
  private static final int SHARDS = 32;
  private static final int CHANGES = 30;
  private static final int MOST_ROWS = 15_000;

  enum FirstTask {
    FINISHED,
    IDLE
  }

  @ParameterizedTest
  @EnumSource
  void newVersionsArriveAndEachRowCountsJustOne(FirstTask first) throws Exception {
    var env = StreamExecutionEnvironment.createLocalEnvironment(2).setBufferTimeout(1);
    Audience list = Audience.of("list", new Flipping()).refresh(ofMillis(10));
    Metric<Long> metric =
        Metric.<Long>of("m", Windows.tumble(ofSeconds(1))).audience(list).count("n", list.set());
    Counts<Long> counts =
        Headcount.<Long>ofLongIds(id -> id)
            .metric(metric)
            .shards(SHARDS)
            .applyTo(
                env.fromSource(new Seconds(first), WatermarkStrategy.noWatermarks(), "seconds"),
                "test");

    int changes = 0;
    try (CloseableIterator<Row> rows = counts.rows().filter(Row::isFinal).executeAndCollect()) {
      Number last = 0L;
      for (int row = 0; row < MOST_ROWS && changes < CHANGES; row++) {
        Number size = rows.next().value("n");
        assertThat(size).isIn(1_000L, 2_000L);
        changes += last.equals(size) ? 0 : 1;
        last = size;
      }
    }
    assertThat(changes).isEqualTo(CHANGES);
  }

  /** Has ids in every shard, and twice as many in every other version. */
  private static final class Flipping implements Audience.Source {
    private int asked;

    @Override
    public String version() {
      // A load asks before and after it reads.
      return "v" + asked++ / 2;
    }

    @Override
    public void read(Audience.Ids ids) {
      for (long block = 0; block < 1_000L * (1 + asked / 2 % 2); block++) {
        ids.add(block << 16);
      }
    }
  }

  /** In every task but the first, an event and a watermark for each second, without end. */
  private static final class Seconds extends NumberSequenceSource {
    private final FirstTask first;

    Seconds(FirstTask first) {
      super(0, 1);
      this.first = first;
    }

    @Override
    public Boundedness getBoundedness() {
      return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Long, NumberSequenceSplit> createReader(SourceReaderContext context) {
      return new SourceReader<>() {
        private long millis;

        @Override
        public InputStatus pollNext(ReaderOutput<Long> output) {
          if (context.getIndexOfSubtask() > 0) {
            output.collect(1L, millis);
            millis += 1_000;
            output.emitWatermark(new Watermark(millis - 1));
          } else if (first == FirstTask.FINISHED) {
            return InputStatus.END_OF_INPUT;
          } else {
            output.markIdle();
          }
          return InputStatus.NOTHING_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
          return new CompletableFuture<Void>().completeOnTimeout(null, 1, TimeUnit.MILLISECONDS);
        }

        @Override
        public List<NumberSequenceSplit> snapshotState(long checkpointId) {
          return List.of();
        }

        @Override
        public void start() {}

        @Override
        public void addSplits(List<NumberSequenceSplit> splits) {}

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {}
      };
    }
  }
}
