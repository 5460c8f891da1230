package io.headcount.internal.store;

import java.util.OptionalLong;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

/**
 * How the operators of one slot share its part of the heap. Each method gives a limit in bytes.
 * They are seldom all reached at once, since a stage that is full is one that waits for the next.
 */
public record Budget(long slotBytes) {
  /** Sets a slot's heap in bytes, for jobs that share their slots with other hungry operators. */
  public static final String SETTING = "headcount.slot-heap-bytes";

  public static Budget of(StreamTask<?, ?> task) {
    int slots =
        task.getEnvironment()
            .getTaskManagerInfo()
            .getConfiguration()
            .get(TaskManagerOptions.NUM_TASK_SLOTS);
    return new Budget(
        givenBytes(task.getJobConfiguration()).orElse(Runtime.getRuntime().maxMemory() / slots));
  }

  /** The {@link #SETTING}, if there is one. A bad one is an {@link IllegalArgumentException}. */
  public static OptionalLong givenBytes(ReadableConfig options) {
    String given = options.toMap().get(SETTING);
    if (given == null) {
      return OptionalLong.empty();
    }
    if (!given.matches("[1-9]\\d{0,14}")) {
      throw new IllegalArgumentException(
          "%s must be a number of bytes above zero, such as 536870912, but is '%s'"
              .formatted(SETTING, given));
    }
    return OptionalLong.of(Long.parseLong(given));
  }

  /** Events that combine holds. More would only fall out of the processor's caches. */
  public long combineBuffer() {
    return Math.min(slotBytes / 24, 32 << 20);
  }

  /** Chunks that fold has yet to write to state. */
  public long foldWrites() {
    return slotBytes / 8;
  }

  /** Sets that fold keeps decoded from one step to the next. */
  public long foldCache() {
    return slotBytes / 4;
  }

  /** The estimated weight above which fold reads a shard in several passes. */
  public long foldPass() {
    return slotBytes / 3;
  }

  /** Counts that fold or merge adds up before it sends them on. */
  public long sums() {
    return Math.min(slotBytes / 64, 4 << 20);
  }

  /** Chunks that merge, rank or export has yet to write to state. */
  public long stageWrites() {
    return slotBytes / 16;
  }

  /** The sets that export unites at one time, and again those that it remembers having written. */
  public long exportSets() {
    return slotBytes / 24;
  }

  /** The strings that the dictionary keeps at hand, and its filters. */
  public long dictionary() {
    return slotBytes * 3 / 10;
  }

  /** The counts of open windows that merge or rank holds for provisional rows. */
  public long provisional() {
    return slotBytes / 10;
  }
}
