package io.headcount.it.services;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Polls for what another process or thread is about to do. */
public final class Await {
  /** Long enough for a machine that is busy with other work. */
  public static final Duration DEADLINE = Duration.ofMinutes(3);

  private static final Duration PAUSE = Duration.ofMillis(100);

  private Await() {}

  /**
   * Returns once the condition is true. An exception from it means "not yet", and the last one is
   * the cause of the {@link AssertionError} at the deadline. An error ends the wait at once.
   */
  public static void until(String what, Callable<Boolean> condition) {
    long start = System.nanoTime();
    @Nullable Exception last = null;
    while (System.nanoTime() - start < DEADLINE.toNanos() && !Thread.interrupted()) {
      try {
        if (condition.call()) {
          return;
        }
      } catch (Exception e) {
        last = e;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    throw new AssertionError("gave up waiting for " + what, last);
  }
}
