package io.headcount.counting;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Metric;
import io.headcount.api.Top;
import io.headcount.api.Windows;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProvisionalRowsTest {
  private static final Metric<Visit> BY_PAGE =
      Metric.<Visit>of("m", Windows.tumble(ofSeconds(10))).by("page", Visit::page);
  private static final Metric<Visit> LONELY =
      BY_PAGE.having(row -> row.value("distinct").longValue() == 1);

  @Test
  void aQuietInputShowsEveryEventOnce() throws Exception {
    try (var counts = CountHarness.of(BY_PAGE)) {
      counts.add("a", 1, 1_000);
      counts.add("b", 65_536, 2_000);
      assertThat(counts.refresh())
          .containsExactlyInAnyOrder(
              "0-10 {page=a} [1] PROVISIONAL", "0-10 {page=b} [1] PROVISIONAL");
      assertThat(counts.refresh()).isEmpty();

      counts.add("b", 2, 3_000);
      assertThat(counts.refresh()).containsExactly("0-10 {page=b} [2] PROVISIONAL");
    }
  }

  @Test
  void aRowThatStopsQualifyingIsWithdrawn() throws Exception {
    try (var counts = CountHarness.of(LONELY)) {
      counts.add("a", 1, 1_000);
      counts.refresh();
      counts.add("a", 2, 1_000);
      assertThat(counts.refresh()).containsExactly("0-10 {page=a} [null] TOMBSTONE");
      assertThat(counts.end()).isEmpty();
    }
  }

  @Test
  void aRowSentAfterTheLastCheckpointIsWithdrawnAfterACrash() throws Exception {
    for (var metric : List.of(LONELY, LONELY.top(Top.of(5).descending("distinct")))) {
      try (var counts = CountHarness.of(metric)) {
        var checkpoint = counts.snapshot();
        counts.add("a", 1, 1_000);
        assertThat(counts.refresh()).hasSize(1);

        counts.start(3, checkpoint);
        counts.add("a", 1, 1_000);
        counts.add("a", 2, 1_000);
        counts.end();
        assertThat(counts.latest).isEmpty();
      }
    }
  }
}
