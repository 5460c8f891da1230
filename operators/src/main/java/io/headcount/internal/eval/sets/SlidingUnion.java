package io.headcount.internal.eval.sets;

import io.headcount.api.SetExpr.Operator;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.store.Log;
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
 *
 * <pre>
 * slice  ids    noted: those that no later slice has
 * 1      a b c  a
 * 2      b d    b d        the union is a b c d
 * 3      c      c
 * 4      a d    not noted  a and d have come again
 * </pre>
 *
 * When 1 leaves nothing goes, since a has come again. When 2 leaves b goes, and when 3 leaves, c.
 *
 * <p>Many slices are noted in runs of about the square root of their number, and a run's slices one
 * by one only when the first is due to leave. So 100,000 slices need some 600 notes at a time.
 */
public final class SlidingUnion {
  private static final int MAX_SINGLE_NOTES = 256;

  private final GroupData all;

  /**
   * Of the slices that were not noted: their tallies, and the ids that a noted one may have too.
   */
  private final GroupData recent;

  /** Those that have yet to leave, newest first. Forks share the list. */
  private List<Noted> noted;

  private long oldestRecentMillis = Long.MAX_VALUE;

  /** Adds a slice's log to a frame. */
  @FunctionalInterface
  public interface Decoder {
    GroupData decode(Log log, GroupData into) throws IOException;
  }

  /** Gives the logs in {@code [from, to)}, in order. */
  @FunctionalInterface
  public interface Source {
    List<Log> between(long fromMillis, long toMillis);
  }

  /**
   * An old slice, or a run of them.
   *
   * @param newestMillis the start of the last slice
   * @param last for each of its groups and each set, the ids that no later slice had
   * @param later for each of its groups, the tally of the later noted slices
   */
  private record Noted(
      long startMillis,
      long newestMillis,
      int[] groups,
      IdSet[] last,
      @Nullable GroupTally[] later,
      long heapBytes) {}

  private SlidingUnion(GroupData all, GroupData recent, List<Noted> noted) {
    this.all = all;
    this.recent = recent;
    this.noted = noted;
  }

  /** The union of the logs. */
  public static SlidingUnion of(List<Log> logs, GroupIndex groups, int sets, Decoder decoder)
      throws IOException {
    SlidingUnion window =
        new SlidingUnion(new GroupData(groups, sets), new GroupData(groups, sets), List.of());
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
  public SlidingUnion noting(List<Log> logs, long noteBeforeMillis, Decoder decoder)
      throws IOException {
    SlidingUnion next = new SlidingUnion(all, all.blank(), new ArrayList<>());
    int old = logs.size();
    for (; old > 0 && logs.get(old - 1).time() >= noteBeforeMillis; old--) {
      decoder.decode(logs.get(old - 1), next.recent);
      next.oldestRecentMillis = logs.get(old - 1).time();
    }
    GroupData unclaimed = all.fork();
    unclaimed.removeAll(next.recent);
    GroupData later = all.blank();
    int run = old <= MAX_SINGLE_NOTES ? 1 : (int) Math.sqrt(old);
    for (; old > 0; old -= run) {
      next.note(logs.subList(Math.max(0, old - run), old), unclaimed, later, decoder);
    }
    all.removeAll(unclaimed);
    all.clearTallies();
    all.addTallies(later);
    all.addTallies(next.recent);
    return next;
  }

  public GroupData frame() {
    return all;
  }

  /** Whether every slice before this time can leave. */
  public boolean canStartAt(long startMillis) {
    return startMillis <= oldestRecentMillis;
  }

  /** Whether ids of this slice can still be added. */
  public boolean canAdd(long sliceMillis) {
    return noted.isEmpty() || sliceMillis > noted.get(0).newestMillis;
  }

  /** Adds a frame that nobody will change while this window is in use. */
  public void add(long sliceMillis, GroupData slice) {
    if (!noted.isEmpty()) {
      recent.addCommon(slice, all);
      recent.addTallies(slice);
    }
    all.addAll(slice);
    oldestRecentMillis = Math.min(oldestRecentMillis, sliceMillis);
  }

  /** Adds a slice, if it can straight from its bytes. */
  public void add(Log slice, Decoder decoder) throws IOException {
    if (!noted.isEmpty()) {
      add(slice.time(), decoder.decode(slice, all.blank()));
    } else {
      decoder.decode(slice, all);
      oldestRecentMillis = Math.min(oldestRecentMillis, slice.time());
    }
  }

  /** Takes apart the run, if any, of which only some slices are before this time. */
  public void readyToStartAt(long startMillis, Source source, Decoder decoder) throws IOException {
    int at = noted.size() - 1;
    while (at >= 0 && noted.get(at).newestMillis < startMillis) {
      at--;
    }
    if (at < 0 || noted.get(at).startMillis >= startMillis) {
      return;
    }
    Noted run = noted.get(at);
    List<Noted> older = noted.subList(at + 1, noted.size());
    noted = new ArrayList<>(noted.subList(0, at));
    GroupData unclaimed = all.blank();
    GroupData later = all.blank();
    for (int i = 0; i < run.groups.length; i++) {
      later.setTally(run.groups[i], run.later[i]);
      for (int set = 0; set < all.setCount(); set++) {
        unclaimed.sets(set).put(run.groups[i], run.last[i * all.setCount() + set]);
      }
    }
    List<Log> logs = source.between(startMillis, run.newestMillis + 1);
    for (int i = logs.size() - 1; i >= 0; i--) {
      note(logs.subList(i, i + 1), unclaimed, later, decoder);
    }
    // The logs of the slices that leave now may be gone. Theirs is whatever no other has claimed.
    noted.add(
        noteOf(run.startMillis, run.startMillis, run.groups, unclaimed.fork(), unclaimed, later));
    noted.addAll(older);
  }

  /** Adds to {@code into} every id that {@link #startAt} may remove from a group's sets. */
  public void addLeaving(long startMillis, GroupSets into) {
    for (int i = noted.size() - 1; i >= 0 && noted.get(i).startMillis < startMillis; i--) {
      Noted slice = noted.get(i);
      for (int cell = 0; cell < slice.last.length; cell++) {
        into.add(slice.groups[cell / all.setCount()], slice.last[cell]);
      }
    }
  }

  /** Lets the slices before this time leave, after {@link #readyToStartAt}. */
  public void startAt(long startMillis) {
    int sets = all.setCount();
    int staying = noted.size();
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
        all.setTally(group, GroupTally.merged(slice.later[i], recent.tally(group)));
      }
    }
    if (staying < noted.size()) {
      noted = List.copyOf(noted.subList(0, staying));
    }
  }

  /** A copy to change, valid for as long as this window is left alone. */
  public SlidingUnion fork() {
    SlidingUnion fork = new SlidingUnion(all.fork(), recent.fork(), noted);

    fork.oldestRecentMillis = oldestRecentMillis;
    return fork;
  }

  public long heapBytes() {
    long bytes = all.heapBytes() + recent.heapBytes();
    for (Noted note : noted) {
      bytes += note.heapBytes;
    }
    return bytes;
  }

  /** Notes slices that are older than all those noted so far. */
  private void note(List<Log> logs, GroupData unclaimed, GroupData later, Decoder decoder)
      throws IOException {
    GroupData slices = all.blank();
    for (Log log : logs) {
      decoder.decode(log, slices);
    }
    int count = 0;
    int[] groups = new int[slices.limit()];
    for (int group = 0; group < slices.limit(); group++) {
      if (slices.tally(group) != null) {
        groups[count++] = group;
      }
    }
    long newestMillis = logs.get(logs.size() - 1).time();
    noted.add(
        noteOf(
            logs.get(0).time(),
            newestMillis,
            Arrays.copyOf(groups, count),
            slices,
            unclaimed,
            later));
    later.addTallies(slices);
  }

  private static Noted noteOf(
      long startMillis,
      long newestMillis,
      int[] groups,
      GroupData slices,
      GroupData unclaimed,
      GroupData later) {
    int sets = slices.setCount();
    IdSet[] last = new IdSet[groups.length * sets];
    @Nullable GroupTally[] tallies = new GroupTally[groups.length];
    long bytes = 112 + 4L * groups.length * (sets + 2);
    for (int i = 0; i < groups.length; i++) {
      int group = groups[i];
      for (int set = 0; set < sets; set++) {
        IdSet fresh =
            Algebra.intersection(slices.sets(set).get(group), unclaimed.sets(set).get(group));
        last[i * sets + set] = fresh.isEmpty() ? Algebra.EMPTY : fresh;
        unclaimed.sets(set).remove(group, fresh);
        bytes += fresh.isEmpty() ? 0 : fresh.heapBytes();
      }
      GroupTally tally = later.tally(group);
      tallies[i] = tally;
      bytes += tally == null ? 0 : tally.heapBytes();
    }
    return new Noted(startMillis, newestMillis, groups, last, tallies, bytes);
  }
}
