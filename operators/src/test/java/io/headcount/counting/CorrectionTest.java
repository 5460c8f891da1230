package io.headcount.counting;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.LateIds;
import io.headcount.api.Metric;
import io.headcount.api.SetExpr;
import io.headcount.api.Span;
import io.headcount.api.Top;
import io.headcount.api.Windows;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CorrectionTest {
  private static final Metric<Visit> NEW_USERS =
      Metric.<Visit>of("m", Windows.tumble(Span.parse("10s")))
          .count("users", SetExpr.ids())
          .count("new", SetExpr.ids().minus(SetExpr.seenBefore(SetExpr.ids())));

  private final CountHarness counts = new CountHarness(4, List.of(NEW_USERS));

  @AfterEach
  void close() throws Exception {
    counts.close();
  }

  @Test
  void aLateEventCorrectsItsWindowAndThoseThatLookBackToIt() throws Exception {
    twoWindows(60_000);
    counts.add("home", 2, 2_000);

    assertThat(counts.settle()).containsExactlyInAnyOrder("0-10 {} [2, 2]", "10-20 {} [1, 0]");
    assertThat(counts.corrections).hasSize(1);
    assertThat(counts.late).isEmpty();

    counts.add("home", 2, 3_000);
    assertThat(counts.settle()).isEmpty();
  }

  @Test
  void aPendingCorrectionSurvivesARescaleAndTheEndOfItsSpan() throws Exception {
    twoWindows(15_000);
    counts.add("home", 2, 2_000);
    counts.snapshotAndRestore(3);
    counts.advanceTo(500_000);
    counts.settle();

    assertThat(counts.latest.values().stream().map(CountHarness::show))
        .containsExactlyInAnyOrder("0-10 {} [2, 2]", "10-20 {} [1, 0]");
  }

  @Test
  void stateWithoutClosedStepsTakesCorrectionsFromItsRestoreOn() throws Exception {
    twoWindows(0);
    counts.correctionMillis = 60_000;
    counts.snapshotAndRestore(2);
    counts.add("home", 3, 21_000);
    counts.advanceTo(29_999);
    counts.add("home", 4, 12_000);
    counts.add("home", 1, 22_000);

    assertThat(counts.settle()).containsExactly("20-30 {} [2, 1]");
    assertThat(counts.lateIds).extracting(LateIds::timeMillis).containsExactly(10_000L);
  }

  @Test
  void changedColumnsLeaveTheClosedRowsAlone() throws Exception {
    twoWindows(60_000);
    counts.metrics = List.of(NEW_USERS.events("events"));
    counts.snapshotAndRestore(2);
    counts.add("home", 2, 2_000);

    assertThat(counts.settle()).isEmpty();
    assertThat(counts.lateIds).hasSize(1);
  }

  @Test
  void correctsCumulatingStepsWhoseIdsMostlyRepeat() throws Exception {
    Windows cumulate = Windows.cumulate(Span.parse("4s"), Span.parse("1s"));
    counts.metrics = List.of(Metric.<Visit>of("m", cumulate).count("n", SetExpr.ids()).events("e"));
    counts.correctionMillis = 60_000;
    counts.start(2, null);
    for (int second = 0; second < 4; second++) {
      for (int id = 0; id < 300 + second; id++) {
        counts.add("home", id, second * 1_000L);
      }
      counts.advanceTo(second * 1_000L + 999);
    }
    counts.settle();
    counts.snapshotAndRestore(3);
    counts.add("home", 302, 1_000);
    counts.add("home", 7, 2_000);

    assertThat(counts.settle())
        .containsExactlyInAnyOrder("0-2 {} [302, 602]", "0-3 {} [303, 905]", "0-4 {} [303, 1208]");
  }

  @Test
  void stateReturnsToItsLevelOnceTheSpanHasPassed() throws Exception {
    Windows cumulate = Windows.cumulate(Span.parse("10s"), Span.parse("2s"));
    counts.metrics =
        List.of(
            Metric.<Visit>of("a", cumulate).count("n", SetExpr.last(SetExpr.ids(), 3)),
            Metric.<Visit>of("b", Windows.hop(Span.parse("10s"), Span.parse("2s")))
                .top(Top.of(1).descending("distinct")));
    counts.rocksDb = false;
    counts.correctionMillis = 60_000;
    counts.start(2, null).advanceTo(-1);
    long level = counts.stateBytes();
    Random random = new Random(1);
    for (int second = 1; second <= 50; second++) {
      for (int event = 0; event < 200; event++) {
        counts.add("home", random.nextLong(), random.nextInt(second * 1_000));
      }
      counts.advanceTo(second * 1_000L - 1);
      counts.refresh();
    }
    assertThat(counts.stateBytes()).isGreaterThan(level + 100_000);

    counts.advanceTo(139_999);
    counts.settle();
    assertThat(counts.stateBytes()).isLessThan(level + 2_000);
  }

  private void twoWindows(long correctionMillis) throws Exception {
    counts.correctionMillis = correctionMillis;
    counts.start(2, null);
    counts.add("home", 1, 1_000);
    counts.add("home", 2, 11_000);
    assertThat(counts.advanceTo(19_999)).containsExactly("0-10 {} [1, 1]", "10-20 {} [1, 1]");
  }
}
