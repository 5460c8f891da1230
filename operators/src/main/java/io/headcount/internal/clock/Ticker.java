package io.headcount.internal.clock;

import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.util.function.RunnableWithException;

/** Runs an action in a task's thread whenever the wall clock reaches a multiple of an interval. */
public final class Ticker {
  private Ticker() {}

  /** Ticks follow the clock and not the start, so restarts cannot put them off for ever. */
  public static void start(
      ProcessingTimeService clock, long intervalMillis, RunnableWithException action) {
    long now = clock.getCurrentProcessingTime();
    var unused =
        clock.registerTimer(
            now - now % intervalMillis + intervalMillis,
            time -> {
              action.run();
              start(clock, intervalMillis, action);
            });
  }
}
