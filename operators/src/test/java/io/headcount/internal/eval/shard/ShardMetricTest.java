package io.headcount.internal.eval.shard;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Metric;
import io.headcount.api.Row;
import io.headcount.api.SetExpr;
import io.headcount.api.Span;
import io.headcount.api.Windows;
import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryReader;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.codec.GroupKey;
import io.headcount.internal.eval.MetricKinds;
import io.headcount.internal.eval.kind.MetricKind;
import io.headcount.internal.eval.kind.Shares;
import io.headcount.internal.eval.kind.Step;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.store.HeapPages;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.Store;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One shard and a table, with no Flink between them. */
class ShardMetricTest {
  private static final Windows SECONDS = Windows.tumble(Span.parse("1s"));

  /** The small heap reads the shard in parts. */
  @ParameterizedTest
  @ValueSource(longs = {100, 1 << 24})
  void countsABaseWithDifferencesAndLooksBack(long heapBytes) throws IOException {
    SetExpr ids = SetExpr.ids();
    Metric<String> metric =
        Metric.<String>of("m", SECONDS)
            .by("app", e -> e)
            .count("elsewhere", SetExpr.anywhere(ids).minus(ids))
            .count("back", ids.intersect(SetExpr.previous(ids)));

    assertThat(rows(metric, heapBytes))
        .containsExactlyInAnyOrder(
            "1 [web] [1, 0]",
            "1 [ios] [1, 0]",
            "2 [web] [0, 1]",
            "2 [ios] [2, 0]",
            "3 [web] [0, 0]");
  }

  @ParameterizedTest
  @ValueSource(longs = {100, 1 << 24})
  void pairsTheValuesOfAField(long heapBytes) throws IOException {
    assertThat(rows(Metric.<String>of("m", SECONDS).overlap("app", e -> e), heapBytes))
        .containsExactly("1 [ios, web] [2, 2, 1, 3, 0.3333333333333333]");
  }

  /** Ids far apart are held as an array, and neighbours as a bitset. */
  @ParameterizedTest
  @ValueSource(longs = {1, 1L << 40})
  void keepsOfACumulatingStepOnlyTheIdsThatAreNewInTheirGroup(long spacing) throws IOException {
    Metric<String> metric =
        Metric.<String>of("m", Windows.cumulate(Span.parse("3s"), Span.parse("1s")))
            .by("app", e -> e);
    MetricPlan plan = new MetricPlan(metric, MetricKinds.of(metric), 60_000);
    var shard = new ShardMetric(plan, Store.onHeap(), 0, new HeapAccount(1 << 24, 1 << 24), -1, 0);
    long[] regulars = LongStream.range(0, 2_000).map(id -> 3 * id * spacing).toArray();
    for (long slice = 0; slice < 4_000; slice += 1_000) {
      shard.add(slice, entry("web", regulars));
    }
    shard.add(1_000, entry("web", 1));
    shard.add(2_000, entry("ios", 0));
    shard.fireThrough(
        4_000,
        0,
        (step, counting) -> counting.countInto((key, at, size, tally, counts, from) -> {}));

    assertThat(idsIn(shard, 1_000)).isEqualTo(IdSet.of(1));
    assertThat(idsIn(shard, 2_000)).isEqualTo(IdSet.of(0));
    assertThat(idsIn(shard, 3_000)).isEqualTo(IdSet.of(regulars));
  }

  private static IdSet idsIn(ShardMetric shard, long sliceMillis) throws IOException {
    IdSet ids = new IdSet();
    shard
        .slices
        .logs()
        .log(sliceMillis)
        .read(chunk -> new EntryReader(chunk.buffer()).addAllTo(ids));
    return ids;
  }

  private static List<String> rows(Metric<String> metric, long heapBytes) throws IOException {
    MetricKind kind = MetricKinds.of(metric);
    MetricPlan plan = new MetricPlan(metric, kind);
    Store store = new Store(new HeapPages(new HashMap<>()), heapBytes);
    var shard = new ShardMetric(plan, store, 0, new HeapAccount(heapBytes, heapBytes), -1, 0);
    shard.add(0, entry("web", 1, 2));
    shard.add(0, entry("ios", 2, 3));
    shard.add(1_000, entry("web", 1, 4));
    Map<Step, Log> steps = new HashMap<>();
    shard.fireThrough(
        9_000,
        9_000,
        (step, counting) -> {
          Log log = steps.computeIfAbsent(step, key -> Store.onHeap().series(0, "", 0).log(0));
          var shares =
              new Shares(
                  plan,
                  0,
                  (key, at, length) -> 0,
                  Shares.writers(1),
                  (chunk, bucket) -> log.append(chunk));
          counting.countInto(shares);
          shares.close();
        });
    List<String> rows = new ArrayList<>();
    for (var step : steps.entrySet()) {
      MetricKind.Table table = kind.tables(plan).get();
      long[] base = new long[kind.width(plan.program())];
      step.getValue()
          .read(
              share -> {
                Shares.readFlags(share.buffer(), base);
                Shares.readGroups(share, plan, table);
              });
      table.addBase(base);
      table.rows(
          step.getValue(),
          step.getKey().rows(Row.Status.FINAL, false),
          row ->
              rows.add(
                  row.windowEndMillis() / 1_000 + " " + row.groupValues() + " " + row.values()));
    }
    return rows;
  }

  private static Chunk entry(String app, long... ids) {
    ByteWriter key = GroupKey.start(new ByteWriter(), 0);
    key.value(app);
    List<Chunk> chunks = new ArrayList<>();
    EntryWriter writer = new EntryWriter(chunks::add);
    writer.entries(key.array(), 0, key.size(), 0, IdSet.of(ids));
    writer.flush();
    return chunks.get(0);
  }
}
