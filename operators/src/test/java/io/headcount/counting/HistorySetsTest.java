package io.headcount.counting;

import static io.headcount.api.SetExpr.active;
import static io.headcount.api.SetExpr.atLeast;
import static io.headcount.api.SetExpr.earlier;
import static io.headcount.api.SetExpr.first;
import static io.headcount.api.SetExpr.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Metric;
import io.headcount.api.Retention;
import io.headcount.api.SetExpr;
import io.headcount.api.Span;
import io.headcount.api.Top;
import io.headcount.api.Totals;
import io.headcount.api.Windows;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code first}, {@code active}, {@code earlier} and cohorts, on cases worked out by hand. */
class HistorySetsTest {
  private static final Metric<Visit> PAGES =
      Metric.<Visit>of("m", Windows.tumble(Span.parse("10s"))).by("page", Visit::page);

  private final CountHarness counts = new CountHarness(4, List.of());

  @AfterEach
  void close() throws Exception {
    counts.close();
  }

  @Test
  void ofTiedFirstEventsTheLeastGroupByCodePointWinsAndNullsLose() throws Exception {
    start(PAGES.totals(Totals.rollup()).count("n", first(ids())));
    counts.add("😀", 1, 5);
    counts.add("ﬁ", 1, 5);
    counts.add(null, 1, 5);
    counts.add("😀", 2, 5);
    counts.add(null, 2, 4);
    counts.add("ﬁ", 2, 10_000);
    assertThat(counts.end())
        .containsExactlyInAnyOrder(
            "0-10 {page=ﬁ} [1]",
            "0-10 {page=😀} [0]",
            "0-10 {page=null} [1]",
            "0-10 {} [2]",
            "10-20 {page=ﬁ} [0]",
            "10-20 {} [0]");
  }

  @Test
  void aLateEventTakesAnIdFromTheGroupAndWindowThatHadItFirst() throws Exception {
    counts.correctionMillis = 60_000;
    start(PAGES.count("n", first(ids())));
    counts.add("ads", 2, 0);
    counts.add("mail", 1, 10_000);
    assertThat(counts.advanceTo(19_999))
        .containsExactlyInAnyOrder("0-10 {page=ads} [1]", "10-20 {page=mail} [1]");
    counts.add("ads", 1, 9_999);
    assertThat(counts.settle())
        .containsExactlyInAnyOrder("0-10 {page=ads} [2]", "10-20 {page=mail} [0]");
  }

  @Test
  void everyRowOfFirstIsPartialInAMetricThatWasAddedLater() throws Exception {
    start(Metric.of("old", PAGES.windows()));
    counts.add("a", 1, 0);
    counts.metrics = List.of(PAGES.count("n", first(ids())));
    counts.snapshotAndRestore(2);
    counts.add("a", 1, 500_000);
    assertThat(counts.end()).containsExactly("500-510 {page=a} [1] partial");
  }

  @Test
  void firstAndAtLeastWorkOverAllOfABoundedInput() throws Exception {
    counts.startedMillis = 1_000_000;
    start(
        Metric.<Visit>of("m", Windows.all())
            .by("page", Visit::page)
            .count("first", first(ids()))
            .count("twice", atLeast(2, ids())));
    counts.add("a", 1, 5);
    counts.add("a", 1, 5);
    counts.add("b", 1, -86_400_000_000L);
    assertThat(counts.end())
        .containsExactlyInAnyOrder("0-3155760000 {page=a} [0, 1]", "0-3155760000 {page=b} [1, 0]");
  }

  @Test
  void activeCountsWindowsAndNotEvents() throws Exception {
    start(PAGES.count("n", active(ids(), 2, 3)));
    for (long millis : List.of(0, 1, 20_000, 50_000)) {
      counts.add("a", 1, millis);
    }
    assertThat(counts.end())
        .containsExactly(
            "0-10 {page=a} [0] partial",
            "10-20 {page=a} [0] partial",
            "20-30 {page=a} [1]",
            "30-40 {page=a} [0]",
            "40-50 {page=a} [0]",
            "50-60 {page=a} [0]");
  }

  /** One event, and the ends of the rows whose {@code earlier} holds it. */
  @ParameterizedTest(name = "{0} {1}, {2} after {3}")
  @CsvSource({
    "TUMBLE, 1h/1h, 1d, 2026-03-28T09:30+01:00, 2026-03-29T10:00+02:00",
    "TUMBLE, 1h/1h, 24h, 2026-03-28T09:30+01:00, 2026-03-29T11:00+02:00",
    "TUMBLE, 1h/1h, 1d, 2026-03-29T03:30+02:00, 2026-03-30T03:00+02:00 2026-03-30T04:00+02:00",
    "TUMBLE, 1h/1h, 1d, 2026-10-24T02:30+02:00, 2026-10-25T02:00+01:00 2026-10-25T03:00+01:00",
    "TUMBLE, 1h/1h, 1d, 2026-10-25T02:30+02:00, 2026-10-26T03:00+01:00",
    "TUMBLE, 1d/1d, 1mo, 2026-03-31T12:00+02:00, ",
    "TUMBLE, 1d/1d, 1mo, 2026-04-30T12:00+02:00, 2026-05-31T00:00+02:00 2026-06-01T00:00+02:00",
    "HOP, 2h/1h, 1d, 2026-03-28T09:30+01:00, 2026-03-29T10:00+02:00 2026-03-29T11:00+02:00",
    "CUMULATE, 1d/1h, 1d, 2026-03-28T22:30+01:00, 2026-03-29T23:00+02:00 2026-03-30T00:00+02:00",
    "CUMULATE, 1mo/1d, 1mo, 2026-02-28T12:00+01:00, 2026-03-29T00:00+01:00 2026-03-30T00:00+02:00 2026-03-31T00:00+02:00 2026-04-01T00:00+02:00"
  })
  void earlierGoesByTheWallClock(
      Windows.Kind kind, String spans, String span, OffsetDateTime event, String ends)
      throws Exception {
    String[] sizeAndStep = spans.split("/", -1);
    Windows windows =
        new Windows(
            kind,
            Span.parse(sizeAndStep[0]),
            Span.parse(sizeAndStep[1]),
            ZoneId.of("Europe/Berlin"));
    start(Metric.<Visit>of("m", windows).count("n", earlier(ids(), Span.parse(span))));
    counts.add("a", 1, event.toInstant().toEpochMilli());
    counts.advanceTo(event.plusDays(70).toInstant().toEpochMilli());
    assertThat(counts.sent)
        .filteredOn(row -> row.value("n").equals(1L))
        .map(
            row ->
                Instant.ofEpochMilli(row.windowEndMillis())
                    .atZone(windows.zone())
                    .toOffsetDateTime()
                    .toString())
        .isEqualTo(ends == null ? List.of() : List.of(ends.split(" ", -1)));
  }

  @Test
  void aHopIsPartialOnlyWhileEarlierReachesBeforeTheFirstEventHoweverLateThatCame()
      throws Exception {
    Span step = Span.parse("1s");
    start(
        Metric.<Visit>of("m", Windows.hop(Span.parse("5s"), step))
            .count("n", earlier(ids(), step)));
    counts.addTo(0, Visit.of("a", 1, 2_000));
    counts.addTo(0, Visit.of("a", 2, 0));
    assertThat(counts.end()).containsExactly("-4-1 {} [0] partial", "-3-2 {} [1]", "-2-3 {} [1]");
  }

  @Test
  void aCohortHasARowForEachPeriodAsThatClosesAndAnEmptyOneHasNone() throws Exception {
    start(PAGES.retention(new Retention(first(ids()), Retention.OF_NEW_IDS.returning(), 2)));
    counts.add("ads", 1, 0);
    counts.add("ads", 2, 0);
    counts.add("mail", 1, 20_000);
    assertThat(counts.advanceTo(9_999)).containsExactly("0-10 {page=ads, period=0} [2, 2, 1]");
    assertThat(counts.advanceTo(19_999)).containsExactly("0-10 {page=ads, period=1} [2, 0, 0]");
    assertThat(counts.advanceTo(99_999)).containsExactly("0-10 {page=ads, period=2} [2, 1, 0.5]");
  }

  @Test
  void aLateEventMovesAnIdToAnEarlierCohortAndWithdrawsTheEmptyOne() throws Exception {
    counts.correctionMillis = 60_000;
    start(PAGES.retention(new Retention(first(ids()), ids(), 1)));
    counts.add("a", 1, 0);
    counts.add("a", 2, 10_000);
    counts.advanceTo(29_999);
    counts.add("a", 2, 0);
    counts.settle();
    assertThat(counts.latest.values().stream().map(CountHarness::show))
        .containsExactlyInAnyOrder(
            "0-10 {page=a, period=0} [2, 2, 1]", "0-10 {page=a, period=1} [2, 1, 0.5]");
  }

  @Test
  void aCohortThatEmptiesAfterARestoreLosesItsProvisionalRow() throws Exception {
    start(PAGES.retention(new Retention(first(ids()), ids(), 1)));
    counts.add("mail", 1, 5);
    assertThat(counts.refresh())
        .containsExactly("0-10 {page=mail, period=0} [1, 1, 1] PROVISIONAL");
    counts.snapshotAndRestore(2);
    counts.add("ads", 1, 4);
    counts.end();
    assertThat(counts.latest.values().stream().map(CountHarness::show))
        .containsExactly("0-10 {page=ads, period=0} [1, 1, 1]");
  }

  @Test
  void idsThatWereElsewhereLeaveTheLastWindowsOneByOne() throws Exception {
    start(PAGES.count("n", SetExpr.last(SetExpr.anywhere(ids()).minus(ids()), 4)));
    for (int window = 0; window < 9; window++) {
      counts.add("a", 1, window * 10_000L);
      counts.add("b", window < 3 ? 10 + window : 1, window * 10_000L);
    }
    counts.end();
    assertThat(counts.sent)
        .filteredOn(row -> row.group().containsValue("a"))
        .map(row -> row.value("n").intValue())
        .containsExactly(1, 2, 3, 3, 2, 1, 0, 0, 0);
  }

  @Test
  void topRanksEachPeriodApart() throws Exception {
    start(PAGES.retention(new Retention(ids(), ids(), 1)).top(Top.of(1).descending("retained")));
    counts.add("a", 1, 0);
    counts.add("a", 2, 0);
    counts.add("b", 3, 0);
    counts.add("b", 3, 10_000);
    assertThat(counts.end())
        .containsExactlyInAnyOrder(
            "0-10 {page=a, period=0} [2, 2, 1, 1]",
            "0-10 {page=b, period=1} [1, 1, 1, 1]",
            "10-20 {page=b, period=0} [1, 1, 1, 1]");
  }

  private void start(Metric<Visit> metric) throws Exception {
    counts.metrics = List.of(metric);
    counts.rocksDb = false;
    counts.start(2, null);
  }
}
