package io.headcount.internal.eval.sets;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.store.Log;
import java.io.IOException;
import java.util.List;

/**
 * Rewrites logs without their repeated ids, at a cost that the appends since have paid for.
 *
 * @param scratch an empty log, which is empty again after each use
 * @param futility shared by the shards of one metric
 */
public record Compactor(Log scratch, long passBytes, Futility futility) {
  private static final int MAX_LOGS = 256;

  /** Shards are much alike, so a rewrite that gained nothing in one is left out in the next few. */
  public static final class Futility {
    private static final int MOST_SKIPS = 15;

    private long bytes;
    private int skipsLeft;

    private void note(long triedBytes) {
      bytes = triedBytes;
      skipsLeft = MOST_SKIPS;
    }

    /** A shard that is far larger may hold an id that repeats. */
    private boolean skips(long nextBytes) {
      if (skipsLeft == 0 || nextBytes > 2 * bytes) {
        return false;
      }
      skipsLeft--;
      return true;
    }
  }

  /**
   * Moves the content of all the logs to the first, if they have grown enough since the last time.
   *
   * @param slackBytes growth that is never worth a rewrite
   */
  public void compact(List<Log> logs, int setCount, GroupData.Content content, long slackBytes)
      throws IOException {
    if (summarize(logs, setCount, content, slackBytes)) {
      logs.subList(1, logs.size()).forEach(Log::delete);
    }
  }

  /** As {@link #compact}, but leaves the other logs alone. Returns whether the first has it all. */
  public boolean summarize(List<Log> logs, int setCount, GroupData.Content content, long slackBytes)
      throws IOException {
    long bytes = 0;
    boolean scattered = logs.size() > MAX_LOGS;
    for (Log log : logs) {
      bytes += log.bytes();
      scattered |= log.isFragmented();
    }
    if (logs.isEmpty() || (!scattered && bytes <= 3 * logs.get(0).compactBytes() + slackBytes)) {
      return false;
    }
    if (scattered || content == GroupData.Content.TOGGLES || !futility.skips(bytes)) {
      combine(logs, setCount, content);
      // Pages that stay cost the next checkpoint nothing.
      if (scattered || scratch.bytes() < bytes * 2 / 3) {
        moveTo(logs.get(0));
        return true;
      }
      scratch.delete();
      if (content != GroupData.Content.TOGGLES) {
        futility.note(bytes);
      }
    }
    // Ids that have hardly repeated so far get longer before the next try.
    logs.get(0).markCompact(3 * bytes);
    return false;
  }

  /** Replaces the target's content with that of the logs together, of which it may be one. */
  public void rewrite(Log target, List<Log> logs, int setCount, GroupData.Content content)
      throws IOException {
    combine(logs, setCount, content);
    moveTo(target);
  }

  /** Follows a correction's append, so that a long trickle of them does not leave many pages. */
  public void tidy(Log log, int setCount, GroupData.Content content) throws IOException {
    if (log.isPatchy()) {
      rewrite(log, List.of(log), setCount, content);
    }
  }

  /** Appends to a log of toggles what the other logs toggle together, if anything. */
  void toggle(Log target, List<Log> logs) throws IOException {
    combine(logs, 1, GroupData.Content.TOGGLES);
    scratch.read(target::append);
    scratch.delete();
    tidy(target, 1, GroupData.Content.TOGGLES);
  }

  /**
   * Adds another log's groups to one that lists each once, and is left alone if it has them all.
   */
  void addGroups(Log target, Log other) throws IOException {
    combine(List.of(target, other), 0, GroupData.Content.VERBATIM);
    if (scratch.bytes() == target.bytes()) {
      scratch.delete();
    } else {
      moveTo(target);
    }
  }

  private void combine(List<Log> logs, int setCount, GroupData.Content content) throws IOException {
    long weight = logs.stream().mapToLong(Log::weight).sum();
    for (ShardPart part : ShardPart.all(1, ShardPart.countFor((double) weight, passBytes))) {
      GroupIndex groups = new GroupIndex(List.of());
      PartReader reader = new PartReader(part, groups);
      GroupData frame = new GroupData(groups, setCount);
      EventSummary events = new EventSummary(part, scratch);
      for (Log log : logs) {
        log.read(
            chunk -> {
              frame.read(chunk, content, reader);
              events.add(chunk);
            });
      }
      events.write();
      if (content == GroupData.Content.TOGGLES) {
        // A group whose ids have all been toggled off leaves nothing behind.
        frame.clearTallies();
      }
      frame.write(scratch, reader);
    }
  }

  private void moveTo(Log target) throws IOException {
    target.delete();
    target.append(Chunk.EMPTY);
    scratch.read(target::append);
    target.markCompact(scratch.bytes());
    scratch.delete();
  }
}
