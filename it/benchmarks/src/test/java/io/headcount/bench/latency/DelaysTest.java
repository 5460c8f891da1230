package io.headcount.bench.latency;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class DelaysTest {
  /** Eight events, 250 ms apart, for two pages; the first four are the warm-up. */
  private final Delays delays = new Delays(new Schedule(0, 4, 2, 1, 1));

  @Test
  void eventIsTimedByTheFirstRowThatCountsIt() {
    delays.row(0, 3, 1_100);
    delays.row(0, 3, 1_900);
    delays.row(0, 4, 2_000);
    assertThat(delays.isComplete()).isFalse();
    delays.row(1, 4, 2_050);

    assertThat(delays.isComplete()).isTrue();
    assertThat(delays.measured()).isEqualTo(4);
    assertThat(delays.percentileMillis(0.25)).isEqualTo(100);
    assertThat(delays.percentileMillis(0.5)).isEqualTo(300);
    assertThat(delays.percentileMillis(0.99)).isEqualTo(800);
  }

  @Test
  void countAboveWhatWasSentFailsTheRun() {
    assertThatIllegalStateException().isThrownBy(() -> delays.row(0, 5, 9_000));
  }
}
