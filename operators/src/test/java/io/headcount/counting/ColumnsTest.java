package io.headcount.counting;

import static io.headcount.api.SetExpr.ids;
import static io.headcount.api.SetExpr.previous;
import static io.headcount.api.SetExpr.set;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Bundle;
import io.headcount.api.IdKind;
import io.headcount.api.Metric;
import io.headcount.api.StringIdReader;
import io.headcount.api.Windows;
import java.util.List;
import java.util.Random;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnsTest {
  @ParameterizedTest
  @CsvSource({"false,false,5", "false,true,9000", "true,false,9000", "true,true,5"})
  void eventsInColumnsCountAsTheyDoOneByOne(boolean strings, boolean stringDevices, int pages)
      throws Exception {
    IdKind<Visit> devices = VisitIds.devices(stringDevices);
    List<Metric<Visit>> metrics =
        List.of(
            Metric.<Visit>of("plain", Windows.tumble(ofSeconds(30))).by("page", Visit::page),
            Metric.<Visit>of("kinds", Windows.tumble(ofSeconds(2)))
                .where(visit -> visit.kind() != 1)
                .by("city", Visit::city)
                .by("kind", visit -> "" + visit.kind() % 2)
                .ids(devices)
                .where(set("buyers"), visit -> visit.kind() == 0)
                .where(set("paying"), devices, visit -> visit.kind() == 0)
                .count("back", ids().intersect(previous(set("buyers"))))
                .count("free", devices.set().minus(set("paying")))
                .events("events")
                .events("payments", set("paying")));
    Random random = new Random(pages);
    try (var singly = start(metrics, strings);
        var together = start(metrics, strings)) {
      for (int block = 0; block < 60; block++) {
        long nowMillis = 10_000 + 500L * block;
        List<Visit> visits =
            Stream.generate(() -> visit(random, nowMillis, pages)).limit(300).toList();
        for (Visit visit : visits) {
          singly.addTo(0, visit);
        }
        together.addAll(new Visits(visits));
        if (block % 7 == 6) {
          singly.advanceTo(nowMillis);
          together.advanceTo(nowMillis);
        }
      }
      singly.end();
      together.end();

      assertThat(rows(together)).isNotEmpty().isEqualTo(rows(singly));
      assertThat(together.corrections).isNotEmpty().isEqualTo(singly.corrections);
      assertThat(together.late).isNotEmpty().isEqualTo(singly.late);
    }
  }

  private static CountHarness start(List<Metric<Visit>> metrics, boolean strings) throws Exception {
    var counts = new CountHarness(4, metrics);
    counts.stringIds = strings;
    counts.rocksDb = false;
    counts.correctionMillis = 4_000;
    return counts.start(1, null);
  }

  private static Visit visit(Random random, long nowMillis, int pages) {
    return new Visit(
        nowMillis + (random.nextInt(50) == 0 ? -random.nextInt(10_000) : random.nextInt(500)),
        random.nextInt(5) == 0 ? List.of() : List.of(random.nextInt(2_000) * 999L - 5_994),
        "page " + random.nextInt(pages),
        random.nextBoolean() ? null : "Köln",
        random.nextInt(4),
        null);
  }

  private static List<String> rows(CountHarness counts) {
    return counts.latest.values().stream()
        .map(row -> row.metric() + CountHarness.show(row))
        .sorted()
        .toList();
  }

  private record Visits(List<Visit> visits) implements Bundle.Columns<Visit> {
    @Override
    public int size() {
      return visits.size();
    }

    @Override
    public long[] timesMillis() {
      return visits.stream().mapToLong(Visit::timeMillis).toArray();
    }

    @Override
    public long[] integers(IdKind<Visit> kind) {
      return visits.stream()
          .mapToLong(visit -> idsOf(visit, kind).stream().findAny().orElse(NO_ID))
          .toArray();
    }

    @Override
    public ObjIntConsumer<StringIdReader.Ids> strings(IdKind<Visit> kind) {
      return (into, index) -> VisitIds.spell(idsOf(visits.get(index), kind), into);
    }

    @Override
    public Visit event(int index) {
      return visits.get(index);
    }

    private static List<Long> idsOf(Visit visit, IdKind<Visit> kind) {
      return kind == null ? visit.ids() : visit.devices();
    }
  }
}
