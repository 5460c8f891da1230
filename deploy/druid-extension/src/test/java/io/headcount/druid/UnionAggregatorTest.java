package io.headcount.druid;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.state.DruidFormat;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.druid.data.input.MapBasedInputRow;
import org.apache.druid.query.aggregation.Aggregator;
import org.apache.druid.query.aggregation.AggregatorFactory;
import org.apache.druid.query.aggregation.BufferAggregator;
import org.apache.druid.segment.BaseObjectColumnValueSelector;
import org.apache.druid.segment.incremental.IncrementalIndex;
import org.apache.druid.segment.incremental.IncrementalIndexAddResult;
import org.apache.druid.segment.incremental.OnheapIncrementalIndex;
import org.apache.druid.segment.serde.ComplexMetrics;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UnionAggregatorTest {
  private final AggregatorFactory union = new UnionAggregatorFactory("ids", "ids", true);
  private final Input input = new Input();

  @BeforeAll
  static void register() {
    ComplexMetrics.registerSerde(IdSetSerde.TYPE_NAME, new IdSetSerde());
  }

  @Test
  void ingestionRollsRowsUpIntoTheirUnion() throws IOException {
    try (IncrementalIndex index = index(Long.MAX_VALUE)) {
      add(index, base64(IdSet.of(1, 2, -1)));
      add(index, base64(IdSet.of(2, 1L << 32)));

      assertThat(index)
          .singleElement()
          .extracting(row -> row.getRaw("ids"))
          .isEqualTo(IdSet.of(1, 2, 1L << 32, -1));
    }
  }

  @Test
  void oneGrowingRowFillsMaxBytesInMemory() throws IOException {
    Random random = new Random(1);
    try (IncrementalIndex index = index(1 << 20)) {
      add(index, base64(IdSet.of(random.longs(100).toArray())));
      assertThat(index.canAppendRow()).isTrue();

      for (int i = 0; i < 14; i++) {
        add(index, base64(IdSet.of(random.longs(10_000).toArray())));
      }
      assertThat(index.canAppendRow()).isFalse();
      assertThat(index.getBytesInMemory().get()).isBetween(8L * 140_000, 32L * 140_000);
    }
  }

  static Stream<Object> malformed() {
    byte[] good = DruidFormat.write(IdSet.of(1, 2, 3));
    Base64.Encoder base64 = Base64.getEncoder();
    return Stream.of(
        "",
        "not base64!",
        base64.encodeToString(Arrays.copyOf(good, good.length - 1)),
        base64.encodeToString(new byte[] {0, 0x7F, -1, -1, -1}),
        7,
        List.of(1, 2));
  }

  @ParameterizedTest
  @MethodSource("malformed")
  void malformedBitmapIsAParseErrorAndLeavesTheRowAlone(Object value) throws IOException {
    try (IncrementalIndex index = index(Long.MAX_VALUE)) {
      add(index, base64(IdSet.of(5)));

      assertThat(add(index, value).getParseException()).hasMessageContaining("malformed bitmap");
      assertThat(index.iterator().next().getRaw("ids")).isEqualTo(IdSet.of(5));
    }
  }

  @Test
  void queryDuringIngestionSeesWholeRowsOnly() {
    int rows = 2_000;
    Aggregator aggregator = new UnionAggregator(input);
    CompletableFuture<Void> ingestion =
        CompletableFuture.runAsync(
            () -> {
              for (long row = 0; row < rows; row++) {
                input.ids = IdSet.of(LongStream.range(100 * row, 100 * row + 100).toArray());
                aggregator.aggregateWithSize();
              }
            });
    do {
      IdSet seen = (IdSet) aggregator.get();
      assertThat(seen.size() % 100).isZero();
      assertThat(Arrays.equals(seen.toArray(), LongStream.range(0, seen.size()).toArray()))
          .isTrue();
    } while (!ingestion.isDone());
    ingestion.join();

    aggregator.close();
    assertThat(aggregator.getLong()).isEqualTo(100L * rows);
  }

  @Test
  void groupKeepsItsSetWhenDruidMovesIt() {
    BufferAggregator aggregator = new UnionBufferAggregator(input);
    ByteBuffer small = ByteBuffer.allocate(16);
    ByteBuffer large = ByteBuffer.allocate(16);
    for (int position : new int[] {0, 8}) {
      aggregator.init(small, position);
      input.ids = IdSet.of(position);
      aggregator.aggregate(small, position);
    }
    Object earlier = aggregator.get(small, 0);

    aggregator.relocate(0, 8, small, large);
    aggregator.relocate(8, 0, small, large);
    input.ids = IdSet.of(99);
    aggregator.aggregate(large, 8);

    assertThat(aggregator.get(large, 8)).isEqualTo(IdSet.of(0, 99));
    assertThat(aggregator.get(large, 0)).isEqualTo(IdSet.of(8));
    assertThat(earlier).isEqualTo(IdSet.of(0));
  }

  @Test
  void combiningChangesNeitherResult() {
    IdSet left = IdSet.of(1, 2);
    IdSet right = IdSet.of(2, 3);

    assertThat(union.finalizeComputation(union.combine(left, right))).isEqualTo(3L);
    assertThat(List.of(left, right)).containsExactly(IdSet.of(1, 2), IdSet.of(2, 3));
    assertThat(union.finalizeComputation(union.combine(null, null))).isEqualTo(0L);
  }

  private IncrementalIndex index(long maxBytes) {
    return new OnheapIncrementalIndex.Builder()
        .setSimpleTestingIndexSchema(union)
        .setMaxRowCount(1_000)
        .setMaxBytesInMemory(maxBytes)
        .build();
  }

  private static IncrementalIndexAddResult add(IncrementalIndex index, Object ids)
      throws IOException {
    return index.add(new MapBasedInputRow(0, List.of(), Map.of("ids", ids)));
  }

  static String base64(IdSet ids) {
    return Base64.getEncoder().encodeToString(DruidFormat.write(ids));
  }

  private static final class Input implements BaseObjectColumnValueSelector<IdSet> {
    IdSet ids;

    @Override
    public IdSet getObject() {
      return ids;
    }

    @Override
    public Class<IdSet> classOfObject() {
      return IdSet.class;
    }
  }
}
