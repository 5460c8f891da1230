package io.headcount.internal.fold;

import io.headcount.api.SetExpr.Operator;
import io.headcount.internal.store.Log;
import io.headcount.internal.wire.Tally;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The union of a run of slices, which slices join at one end and leave at the other, each at a cost
 * in proportion to its own ids.
 *
 * <p>Before a slice can leave, the slices' logs are read again, newest first, noting for each the
 * ids that no later one has. When a slice leaves, those ids go, unless they have arrived again
 * since. Once the noted slices are used up, the next ones are noted; so each is noted once.
 */
final class Window {
  private final Frame all;

  /**
   * Of the slices that were not noted: their tallies, and the ids that a noted one may have too.
   */
  private final Frame recent;

  /** Newest first; those from {@link #staying} on have left. */
  private final List<Noted> noted;

  private int staying;
  private long notedBytes;
  private long oldestRecentMillis = Long.MAX_VALUE;

  /** Adds a slice's log to a frame. */
  @FunctionalInterface
  interface Decoder {
    Frame decode(Log log, Frame into) throws IOException;
  }

  /**
   * An old slice.
   *
   * @param last for each of its groups and each set, the ids that no later slice had
   * @param later for each of its groups, the tally of the later noted slices
   */
  private record Noted(long startMillis, int[] groups, IdSet[] last, @Nullable Tally[] later) {}

  private Window(Frame all, Frame recent, List<Noted> noted) {
    this.all = all;
    this.recent = recent;
    this.noted = noted;
  }

  /** The union of the logs. */
  static Window of(List<Log> logs, Groups groups, int sets, Decoder decoder) throws IOException {
    Window window = new Window(new Frame(groups, sets), new Frame(groups, sets), List.of());
    for (Log log : logs) {
      window.add(log, decoder);
    }
    return window;
  }

  /**
   * Uses up this window for one that has only the given slices of it, which are in order of time.
   *
   * @param noteBeforeMillis slices from this time on cannot leave without another call
   */
  Window noting(List<Log> logs, long noteBeforeMillis, Decoder decoder) throws IOException {
    Window next = new Window(all, all.blank(), new ArrayList<>());
    int old = logs.size();
    for (; old > 0 && logs.get(old - 1).time() >= noteBeforeMillis; old--) {
      decoder.decode(logs.get(old - 1), next.recent);
      next.oldestRecentMillis = logs.get(old - 1).time();
    }
    Frame unclaimed = all.fork();
    unclaimed.removeAll(next.recent);
    Frame later = all.blank();
    while (old > 0) {
      Log log = logs.get(--old);
      next.note(log.time(), decoder.decode(log, all.blank()), unclaimed, later);
    }
    all.removeAll(unclaimed);
    all.clearTallies();
    all.addTallies(later);
    all.addTallies(next.recent);
    return next;
  }

  Frame frame() {
    return all;
  }

  /** Whether every slice before this time can leave. */
  boolean canStartAt(long startMillis) {
    return startMillis <= oldestRecentMillis;
  }

  /** Whether ids of this slice can still be added. */
  boolean canAdd(long sliceMillis) {
    return staying == 0 || sliceMillis > noted.get(0).startMillis;
  }

  /** Adds a frame that nobody will change while this window is in use. */
  void add(long sliceMillis, Frame slice) {
    if (staying > 0) {
      recent.addCommon(slice, all);
      recent.addTallies(slice);
    }
    all.addAll(slice);
    oldestRecentMillis = Math.min(oldestRecentMillis, sliceMillis);
  }

  /** Adds a slice, if it can straight from its bytes. */
  void add(Log slice, Decoder decoder) throws IOException {
    if (staying > 0) {
      add(slice.time(), decoder.decode(slice, all.blank()));
    } else {
      decoder.decode(slice, all);
      oldestRecentMillis = Math.min(oldestRecentMillis, slice.time());
    }
  }

  /** Adds to {@code into} every id that {@link #startAt} may remove from a group's sets. */
  void addLeaving(long startMillis, Sets into) {
    for (int i = staying - 1; i >= 0 && noted.get(i).startMillis < startMillis; i--) {
      Noted slice = noted.get(i);
      for (int cell = 0; cell < slice.last.length; cell++) {
        into.add(slice.groups[cell / all.setCount()], slice.last[cell]);
      }
    }
  }

  /** Lets the slices before this time leave. */
  void startAt(long startMillis) {
    int sets = all.setCount();
    for (; staying > 0 && noted.get(staying - 1).startMillis < startMillis; staying--) {
      Noted slice = noted.get(staying - 1);
      for (int i = 0; i < slice.groups.length; i++) {
        int group = slice.groups[i];
        for (int set = 0; set < sets; set++) {
          IdSet gone =
              Algebra.apply(
                  Operator.DIFFERENCE, slice.last[i * sets + set], recent.sets(set).get(group));
          all.sets(set).remove(group, gone);
        }
        all.setTally(group, Tally.merged(slice.later[i], recent.tally(group)));
      }
    }
  }

  /** A copy to change, valid for as long as this window is left alone. */
  Window fork() {
    Window fork = new Window(all.fork(), recent.fork(), noted);
    fork.staying = staying;
    fork.oldestRecentMillis = oldestRecentMillis;
    return fork;
  }

  long heapBytes() {
    return all.heapBytes() + recent.heapBytes() + notedBytes;
  }

  private void note(long startMillis, Frame slice, Frame unclaimed, Frame later) {
    int count = 0;
    int[] groups = new int[slice.limit()];
    for (int group = 0; group < slice.limit(); group++) {
      if (slice.tally(group) != null) {
        groups[count++] = group;
      }
    }
    int sets = all.setCount();
    IdSet[] last = new IdSet[count * sets];
    @Nullable Tally[] tallies = new Tally[count];
    notedBytes += 96 + 4L * count * (sets + 2);
    for (int i = 0; i < count; i++) {
      int group = groups[i];
      for (int set = 0; set < sets; set++) {
        IdSet fresh =
            Algebra.intersection(slice.sets(set).get(group), unclaimed.sets(set).get(group));
        last[i * sets + set] = fresh.isEmpty() ? Algebra.EMPTY : fresh;
        unclaimed.sets(set).remove(group, fresh);
        notedBytes += fresh.isEmpty() ? 0 : fresh.heapBytes();
      }
      Tally tally = later.tally(group);
      tallies[i] = tally;
      notedBytes += tally == null ? 0 : tally.heapBytes();
    }
    later.addTallies(slice);
    noted.add(new Noted(startMillis, Arrays.copyOf(groups, count), last, tallies));
    staying++;
  }
}
