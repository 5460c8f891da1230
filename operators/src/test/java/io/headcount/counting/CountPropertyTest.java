package io.headcount.counting;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Metric;
import io.headcount.api.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random metrics over random, disordered events, against a model that recomputes everything. */
class CountPropertyTest {
  private static final List<String> TEXTS = Arrays.asList("a", "b", "", "é", null);

  static LongStream seeds() {
    return LongStream.range(Long.getLong("firstSeed", 0), Long.getLong("seeds", 80));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void rowsEqualPlainSetsThroughRestoresAndRescales(long seed) throws Exception {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    RandomMetrics draw = new RandomMetrics(random);
    List<Metric<Visit>> metrics = IntStream.range(0, 3).mapToObj(i -> draw.next("m" + i)).toList();
    List<Model> models = metrics.stream().map(Model::new).toList();
    long[] users = users(random);

    try (CountHarness counts = new CountHarness(3 + random.nextInt(6), metrics)) {
      counts.rocksDb = seed % 6 == 0;
      // The small heaps evict, spill and read shards in parts.
      counts.slotBytes = List.of(1L << 30, 1L << 30, 200_000L, 20_000L).get(random.nextInt(4));
      boolean provisional = counts.slotBytes == 1L << 30;
      counts.start(1 + random.nextInt(3), null);
      long time = 10_000;
      long watermark = Long.MIN_VALUE;
      long newest = 0;
      List<Visit> late = new ArrayList<>();
      for (int action = 0; action < 250; action++) {
        int choice = random.nextInt(100);
        if (choice < 80) {
          time += random.nextInt(100) == 0 ? random.nextInt(30_000) : random.nextInt(400);
          Visit visit =
              visit(random, users, time - random.nextInt(random.nextInt(4) == 0 ? 9_000 : 900));
          newest = Math.max(newest, visit.timeMillis());
          counts.add(visit);
          long at = watermark;
          if (models.stream().filter(model -> model.add(visit, at)).toList().size() > 0) {
            late.add(visit);
          }
        } else if (choice < 92) {
          watermark = Math.max(watermark, newest - 1 - random.nextInt(3_000));
          counts.advanceTo(watermark);
        } else if (choice < 96) {
          counts.refresh();
          if (provisional && random.nextInt(3) == 0) {
            assertRows(counts, models, watermark, newest);
          }
        } else if (choice < 98) {
          counts.snapshot();
        } else {
          watermark = Math.max(watermark, newest - 1_000);
          counts.advanceOneTaskTo(watermark);
          counts.snapshotAndRestore(1 + random.nextInt(3));
          counts.advanceTo(watermark);
        }
      }
      counts.end();

      assertRows(counts, models, Long.MAX_VALUE, newest);
      assertThat(counts.late).containsExactlyInAnyOrderElementsOf(late);
      assertThat(counts.lateIds).isEmpty();
    }
  }

  private static void assertRows(
      CountHarness counts, List<Model> models, long watermark, long newest) {
    List<Row> expected = models.stream().flatMap(m -> m.rows(watermark, newest).stream()).toList();
    List<String> wrong = new ArrayList<>(show(counts.latest.values()));
    List<String> missing = new ArrayList<>(show(expected));
    missing.removeIf(wrong::remove);
    assertThat(
            Stream.concat(wrong.stream().limit(5), missing.stream().limit(5).map(m -> "no " + m)))
        .isEmpty();
  }

  private static List<String> show(Collection<Row> rows) {
    return rows.stream().map(row -> row.metric() + " " + CountHarness.show(row)).sorted().toList();
  }

  /** Few or many ids, in one block, in several, or anywhere. */
  private static long[] users(Random random) {
    int count = List.of(6, 40, 4_000).get(random.nextInt(3));
    int blocks = List.of(1, 5, 0).get(random.nextInt(3));
    return LongStream.generate(() -> blocks == 0 ? random.nextLong() : random.nextInt(blocks << 16))
        .limit(count)
        .toArray();
  }

  private static Visit visit(Random random, long[] users, long timeMillis) {
    int count =
        random.nextInt(25) == 0
            ? random.nextInt(users.length / 4 + 6)
            : List.of(0, 1, 1, 1, 1, 2, 3).get(random.nextInt(7));
    return new Visit(
        timeMillis,
        Stream.generate(() -> users[random.nextInt(users.length)]).limit(count).toList(),
        TEXTS.get(random.nextInt(TEXTS.size())),
        TEXTS.get(2 + random.nextInt(3)),
        random.nextInt(4),
        random.nextInt(4) == 0
            ? null
            : BigDecimal.valueOf(random.nextInt(2000) - 500, random.nextInt(3)));
  }
}
