package io.headcount.counting;

import static io.headcount.api.SetExpr.anywhere;
import static io.headcount.api.SetExpr.ids;
import static io.headcount.api.SetExpr.set;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Column;
import io.headcount.api.Metric;
import io.headcount.api.Windows;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** So many groups that combine looks them up in runs, and fold counts its shards in other ways. */
class ManyGroupsTest {
  /** Without a base fold counts pairs, and in the smaller heap a few shards at a time. */
  @ParameterizedTest
  @CsvSource({"true, 512", "false, 512", "false, 16"})
  void everyGroupGetsItsOwnIdsEventsAndSumAndTheBaseOnce(boolean hasBase, long heapMegabytes)
      throws Exception {
    Metric<Visit> metric =
        Metric.<Visit>of("m", Windows.tumble(ofSeconds(10)))
            .by("page", Visit::page)
            .by("city", Visit::city)
            .where(set("first"), visit -> visit.kind() == 0)
            .count("all", ids())
            .count("first", set("first"))
            .count("other", hasBase ? anywhere(ids()).minus(ids()) : ids())
            .events("n", set("first"))
            .aggregate("sum", Column.Function.SUM, "amount", Visit::amount);
    Random random = new Random(1);
    Map<List<String>, List<Visit>> byGroup = new HashMap<>();
    List<Visit> again = new ArrayList<>();
    try (var counts = new CountHarness(hasBase ? 4 : 16, List.of(metric))) {
      counts.rocksDb = false;
      counts.slotBytes = heapMegabytes << 20;
      counts.start(1, null);
      for (int event = 0; event < 120_000; event++) {
        Visit visit = visit(random);
        byGroup
            .computeIfAbsent(Arrays.asList(visit.page(), visit.city()), key -> new ArrayList<>())
            .add(visit);
        counts.add(visit);
        if (event % 10 == 0) {
          again.add(visit);
        }
      }
      // A barrier empties combine, so that the repeats reach fold in other entries.
      counts.snapshot();
      for (Visit visit : again) {
        byGroup.get(Arrays.asList(visit.page(), visit.city())).add(visit);
        counts.add(visit);
      }
      counts.end();

      long everyone = distinct(byGroup.values().stream().flatMap(List::stream));
      assertThat(counts.sent.size()).isEqualTo(byGroup.size());
      for (var row : counts.sent) {
        List<Visit> visits = byGroup.remove(row.groupValues());
        List<Visit> first = visits.stream().filter(visit -> visit.kind() == 0).toList();
        assertThat(row.values())
            .containsExactly(
                distinct(visits.stream()),
                distinct(first.stream()),
                hasBase ? everyone - distinct(visits.stream()) : distinct(visits.stream()),
                (long) first.size(),
                visits.stream().map(Visit::amount).reduce(BigDecimal.ZERO, BigDecimal::add));
      }
    }
  }

  private static Visit visit(Random random) {
    int page = random.nextInt(random.nextInt(8) == 0 ? 20 : 1_000_000);
    return new Visit(
        1_000,
        random
            .longs(List.of(0, 1, 1, 1, 2, 5).get(random.nextInt(6)), 0, 40 << 16)
            .boxed()
            .toList(),
        (page % 3 == 0 ? "é" : "p").repeat(page % 30) + page,
        random.nextBoolean() ? null : "",
        random.nextInt(4),
        BigDecimal.valueOf(random.nextInt(100)));
  }

  private static long distinct(Stream<Visit> visits) {
    return visits.flatMap(visit -> visit.ids().stream()).distinct().count();
  }
}
