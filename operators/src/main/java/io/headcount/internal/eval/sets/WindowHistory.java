package io.headcount.internal.eval.sets;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Node;
import io.headcount.internal.plan.Program;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.LogKinds;
import io.headcount.internal.store.Series;
import io.headcount.internal.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The logs in which one shard remembers a metric's earlier windows, as far as its expressions reach
 * from the first window that may yet be evaluated. A log's time is its window's start.
 *
 * <p>Each {@link Program.Memory} has a log for each window, to which corrections append toggles. A
 * window without one has the value of the nearest earlier one that has, so a shard with nothing to
 * do can skip any number of windows. The union of all is kept as toggles: apart for each window
 * that may be corrected, and in one log for those before. Further logs name the groups that had
 * events. What {@code earlier} looks back to, and the audiences, are toggles by step.
 */
public final class WindowHistory {
  private final MetricPlan plan;
  private final Series activeGroups;
  private final List<Remembered> memories = new ArrayList<>();
  private final List<Toggles> steps = new ArrayList<>();
  private final List<Toggles> audiences = new ArrayList<>();
  private final List<Toggles> allToggles = new ArrayList<>();

  /** In a fork, the history that it goes on from. Its own windows are all later. */
  private final @Nullable WindowHistory origin;

  private record Remembered(int kept, Series windows, Toggles seen) {}

  /** Copies a log, or some of its ids, to the end of another. */
  @FunctionalInterface
  public interface Copier {
    void copy(Log from, Log to) throws IOException;
  }

  /** Takes up what the series of a shard and owner hold, which are given by kind. */
  public WindowHistory(MetricPlan plan, IntFunction<Series> series) {
    this(plan, series, null);
  }

  private WindowHistory(
      MetricPlan plan, IntFunction<Series> series, @Nullable WindowHistory origin) {
    this.plan = plan;
    this.origin = origin;
    this.activeGroups = series.apply(LogKinds.FIRST_HISTORY);
    for (Program.Memory memory : plan.program().memories()) {
      int kind = LogKinds.FIRST_HISTORY + 1 + 2 * memories.size();
      Series newlySeen = series.apply(LogKinds.FIRST_NEWLY_SEEN + memories.size());
      Toggles seen =
          new Toggles(
              series.apply(kind + 1),
              newlySeen,
              origin == null ? null : origin.seen(memories.size()));
      memories.add(new Remembered(memory.windows(), series.apply(kind), seen));
    }
    for (int node : plan.program().stepped()) {
      int kind = LogKinds.FIRST_STEPS + 2 * steps.size();
      steps.add(
          new Toggles(
              series.apply(kind),
              series.apply(kind + 1),
              origin == null ? null : origin.steps(node)));
    }
    for (String name : plan.program().audiences()) {
      int kind = LogKinds.ofAudience(audiences.size());
      audiences.add(
          origin == null
              ? new Toggles(series.apply(kind), series.apply(kind + 1), null)
              : origin.audience(name));
    }
    memories.forEach(memory -> allToggles.add(memory.seen));
    allToggles.addAll(steps);
    allToggles.addAll(audiences);
  }

  /** The time of the log that holds a window's value, or the window's own start if none does. */
  public long logTime(int memory, long startMillis) {
    Log floor = memories.get(memory).windows.lastBefore(startMillis + 1);
    if (floor != null) {
      return floor.time();
    }
    return origin == null ? startMillis : origin.logTime(memory, startMillis);
  }

  /** A memory's logs in {@code [from, to)}, in order; see {@link #logTime}. */
  public List<Log> windows(int memory, long fromMillis, long toMillis) {
    List<Log> logs = memories.get(memory).windows.between(fromMillis, toMillis);
    if (origin != null) {
      logs.addAll(0, origin.windows(memory, fromMillis, toMillis));
    }
    return logs;
  }

  /**
   * A memory's value over the windows that start from the first time to the last, both included.
   */
  public GroupSets union(int memory, long firstMillis, long lastMillis, PartReader reader)
      throws IOException {
    GroupSets union = new GroupSets(0);
    for (Log log : windows(memory, logTime(memory, firstMillis), lastMillis + 1)) {
      union.unite(read(memory, log, new GroupData(reader.groups(), 1), reader).sets(0));
    }
    return union;
  }

  /** Adds the value in one of a memory's {@link #windows} to a frame, and returns that. */
  public GroupData read(int memory, Log log, GroupData into, PartReader reader) throws IOException {
    Program program = plan.program();
    if (program.nodes().get(program.memories().get(memory).node()) instanceof Node.Stored) {
      // Late events only add to a stored set, so its toggles may as well be united.
      return into.read(log, GroupData.Content.VERBATIM, reader);
    }
    into.addAll(into.blank().read(log, GroupData.Content.TOGGLES, reader));
    return into;
  }

  public List<Log> activeGroups(long fromMillis, long toMillis) {
    List<Log> logs = activeGroups.between(fromMillis, toMillis);
    if (origin != null) {
      logs.addAll(0, origin.activeGroups(fromMillis, toMillis));
    }
    return logs;
  }

  public Log activeGroups(long startMillis) {
    return activeGroups.log(startMillis);
  }

  public Log window(int memory, long startMillis) {
    Log log = memories.get(memory).windows.log(startMillis);
    if (origin != null) {
      // Nothing closes a fork's windows, and one without a log would repeat the one before.
      log.append(Chunk.EMPTY);
    }
    return log;
  }

  /** The union of a memory's windows, by the start of each. */
  public Toggles seen(int memory) {
    return memories.get(memory).seen;
  }

  /** The value, by slice, of a node that {@code earlier} looks back to. */
  public Toggles steps(int node) {
    return steps.get(plan.program().stepped().indexOf(node));
  }

  /** An audience, by the first slice that each version serves. */
  public Toggles audience(String name) {
    return audiences.get(plan.program().audiences().indexOf(name));
  }

  /** Follows the last part that has written this window. */
  public void closeWindow(long startMillis) {
    for (Remembered memory : memories) {
      Log latest = memory.windows.lastBefore(startMillis + 1);
      if (latest != null && latest.time() < startMillis && latest.bytes() > 0) {
        memory.windows.log(startMillis).append(Chunk.EMPTY);
      }
    }
  }

  /** Frees what no window from this start on can reach. */
  public void keepFrom(long startMillis) throws IOException {
    if (!plan.program().remembers()) {
      return;
    }
    for (Remembered memory : memories) {
      Log oldest = memory.windows.lastBefore(earlier(startMillis, memory.kept) + 1);
      if (oldest != null) {
        memory.windows.deleteBefore(oldest.time() + (oldest.bytes() == 0 ? 1 : 0));
      }
      memory.seen.foldBefore(startMillis);
    }
    for (Toggles toggles : steps) {
      toggles.settleBefore(startMillis - plan.program().lagMillis());
    }
    for (Toggles toggles : audiences) {
      toggles.settleBefore(startMillis);
    }
    activeGroups.deleteBefore(plan.reach().horizon(startMillis));
  }

  /** Gives an empty history the sets that the steps from this slice on look back to. */
  public void copyTo(WindowHistory other, long sliceMillis, Copier copier) throws IOException {
    long startMillis = plan.slicer().windowStart(sliceMillis);
    for (int index = 0; index < memories.size(); index++) {
      Remembered theirs = other.memories.get(index);
      for (Log log :
          windows(index, logTime(index, earlier(startMillis, theirs.kept)), startMillis)) {
        theirs.windows.log(log.time()).append(Chunk.EMPTY);
        copier.copy(log, theirs.windows.log(log.time()));
      }
      seen(index).copyTo(theirs.seen, startMillis, startMillis, copier);
    }
    for (int index = 0; index < steps.size(); index++) {
      long fromMillis = startMillis - plan.program().lagMillis();
      steps.get(index).copyTo(other.steps.get(index), fromMillis, sliceMillis, copier);
    }
    for (int index = 0; index < audiences.size(); index++) {
      audiences.get(index).copyTo(other.audiences.get(index), startMillis, Series.NONE, copier);
    }
  }

  /**
   * Changes the steps from this slice on by the difference between two histories of some of the
   * ids. Toggling both takes out what the one has, and puts in what the other has.
   */
  public void correct(
      WindowHistory before, WindowHistory after, long sliceMillis, Compactor compactor)
      throws IOException {
    long startMillis = plan.slicer().windowStart(sliceMillis);
    for (int index = 0; index < steps.size(); index++) {
      steps
          .get(index)
          .correct(before.steps.get(index), after.steps.get(index), sliceMillis, compactor);
    }
    for (int index = 0; index < memories.size(); index++) {
      List<Remembered> all =
          List.of(memories.get(index), before.memories.get(index), after.memories.get(index));
      // Newest first, so that a window without a log still finds the old value of an earlier one.
      for (long time : newestFirst(all.stream().map(Remembered::windows), startMillis)) {
        List<Log> values =
            all.stream()
                .skip(1)
                .map(each -> each.windows.lastBefore(time + 1))
                .filter(Objects::nonNull)
                .toList();
        compactor.toggle(ownWindow(index, time), values);
      }
      seen(index).correct(before.seen(index), after.seen(index), startMillis, compactor);
    }
    for (Log theirs : after.activeGroups(startMillis, Series.NONE)) {
      compactor.addGroups(activeGroups(theirs.time()), theirs);
    }
  }

  public void compact(Compactor compactor, long slackBytes) throws IOException {
    for (Toggles toggles : allToggles) {
      toggles.compact(compactor, slackBytes);
    }
  }

  /** A view whose new windows and steps stay on the heap. */
  public WindowHistory fork() {
    return new WindowHistory(plan, Store.onHeap().of(0, plan.name()), this);
  }

  /** A measure of the logs that the window with this start looks back to. */
  public long measure(long startMillis, Series.Size measure) {
    long sum = 0;
    for (int index = 0; index < memories.size(); index++) {
      Remembered memory = memories.get(index);
      long fromMillis = logTime(index, earlier(startMillis, memory.kept));
      sum += measure.of(memory.windows, fromMillis, Series.NONE);
    }
    for (Toggles toggles : allToggles) {
      sum += toggles.measure(measure);
    }
    return sum + measure.of(activeGroups, plan.reach().horizon(startMillis), Series.NONE);
  }

  /** A window's log, which is given the value that it repeats if it does not exist yet. */
  private Log ownWindow(int memory, long startMillis) throws IOException {
    Series windows = memories.get(memory).windows;
    Log own = windows.log(startMillis);
    Log floor = windows.lastBefore(startMillis + 1);
    if (!own.equals(floor)) {
      own.append(Chunk.EMPTY);
      if (floor != null) {
        floor.read(own::append);
      }
    }
    return own;
  }

  private long earlier(long startMillis, int windows) {
    return plan.slicer().earlierWindowStart(startMillis, windows);
  }

  static List<Long> newestFirst(Stream<Series> all, long fromMillis) {
    Stream<Log> logs = all.flatMap(series -> series.between(fromMillis, Series.NONE).stream());
    return logs.map(Log::time).distinct().sorted(Comparator.reverseOrder()).toList();
  }
}
