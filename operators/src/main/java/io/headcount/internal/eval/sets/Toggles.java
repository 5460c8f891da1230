package io.headcount.internal.eval.sets;

import io.headcount.internal.store.Log;
import io.headcount.internal.store.Series;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sets that change over time, kept as the ids that each time toggles in them. The changes that need
 * no longer be told apart lie in one log.
 */
public final class Toggles {
  private final Log folded;
  private final Series changes;

  /** In a fork, the toggles that it goes on from. Its own are all later. */
  private final @Nullable Toggles origin;

  private long latestFoldedMillis = Long.MIN_VALUE;
  private boolean settled;

  Toggles(Series folded, Series changes, @Nullable Toggles origin) {
    this.folded = folded.log(0);
    this.changes = changes;
    this.origin = origin;
  }

  /** Decodes the sets as of one time after another, reading only the changes in between. */
  public static final class Cursor {
    private @Nullable GroupData sets;
    private long endMillis;

    /** The sets after the changes before this time, valid until the next call. */
    public GroupSets before(long millis, Toggles toggles, PartReader reader) throws IOException {
      List<Log> logs;
      if (sets == null || millis < endMillis || toggles.latestFoldedMillis >= endMillis) {
        sets = new GroupData(reader.groups(), 1);
        logs = toggles.before(millis);
      } else {
        logs = toggles.between(endMillis, millis);
      }
      for (Log log : logs) {
        sets.read(log, GroupData.Content.TOGGLES, reader);
      }
      endMillis = millis;
      return sets.sets(0);
    }

    /** A copy, valid for as long as this instance is left alone. */
    public Cursor fork() {
      Cursor fork = new Cursor();
      fork.sets = sets == null ? null : sets.fork();
      fork.endMillis = endMillis;
      return fork;
    }

    public long heapBytes() {
      return sets == null ? 0 : sets.heapBytes();
    }
  }

  /** The log of what this time toggles. */
  public Log at(long millis) {
    return changes.log(millis);
  }

  /** The log of what the sets held before any change. */
  public Log initial() {
    return folded;
  }

  /** The time of the last change that is told apart, or the least long. */
  public long latestMillis() {
    Log last = changes.lastBefore(Series.NONE);
    return last == null ? Long.MIN_VALUE : last.time();
  }

  /** The logs that together make the sets before this time. */
  public List<Log> before(long millis) {
    List<Log> logs = origin == null ? new ArrayList<>(List.of(folded)) : origin.before(millis);
    logs.addAll(changes.between(Long.MIN_VALUE, millis));
    return logs;
  }

  private List<Log> between(long fromMillis, long toMillis) {
    List<Log> logs = origin == null ? new ArrayList<>() : origin.between(fromMillis, toMillis);
    logs.addAll(changes.between(fromMillis, toMillis));
    return logs;
  }

  /** Stops telling the changes before this time apart. */
  void foldBefore(long millis) throws IOException {
    for (Log log : changes.between(Long.MIN_VALUE, millis)) {
      log.read(folded::append);
      log.delete();
      latestFoldedMillis = Math.max(latestFoldedMillis, log.time());
    }
  }

  /**
   * As {@link #foldBefore}, for sets that shrink too, and should be rewritten if they hold still.
   */
  void settleBefore(long millis) throws IOException {
    boolean changed = !changes.isEmpty();
    foldBefore(millis);
    settled |= changed && changes.isEmpty();
  }

  /** Gives empty toggles the changes before {@code to}, and tells those from {@code from} apart. */
  void copyTo(Toggles other, long fromMillis, long toMillis, WindowHistory.Copier copier)
      throws IOException {
    for (Log log : before(fromMillis)) {
      copier.copy(log, other.folded);
    }
    for (Log log : between(fromMillis, toMillis)) {
      copier.copy(log, other.at(log.time()));
    }
  }

  /** See {@link WindowHistory#correct}. */
  void correct(Toggles before, Toggles after, long fromMillis, Compactor compactor)
      throws IOException {
    for (long time :
        WindowHistory.newestFirst(Stream.of(before.changes, after.changes), fromMillis)) {
      compactor.toggle(at(time), List.of(before.at(time), after.at(time)));
    }
  }

  void compact(Compactor compactor, long slackBytes) throws IOException {
    if (settled) {
      settled = false;
      compactor.rewrite(folded, List.of(folded), 1, GroupData.Content.TOGGLES);
    }
    compactor.compact(List.of(folded), 1, GroupData.Content.TOGGLES, slackBytes);
  }

  long measure(Series.Size measure) {
    return measure.of(folded.series(), 0, 1) + measure.of(changes, Long.MIN_VALUE, Series.NONE);
  }
}
