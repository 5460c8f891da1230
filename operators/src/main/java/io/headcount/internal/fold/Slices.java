package io.headcount.internal.fold;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.store.Agenda;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.Store;
import io.headcount.internal.wire.Chunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One shard's logs of a metric's slices: the open ones, and the closed ones still in a window. */
final class Slices {
  private final Plan plan;
  private final Store store;
  private final int shard;
  private final Agenda open;
  private final NavigableMap<Long, Log> closed = new TreeMap<>();
  private boolean hadStragglers;

  Slices(Plan plan, Store store, int shard) {
    this.plan = plan;
    this.store = store;
    this.shard = shard;
    this.open =
        new Agenda(store, shard, plan.name(), plan.metric().windows().step().nominalMillis());
  }

  /** Takes a restored log if it holds slices. */
  boolean adopt(Log log, long firstOpenMillis) {
    if (log.kind() == LogKinds.SLICE && log.time() < firstOpenMillis) {
      closed.put(log.time(), log);
      return true;
    }
    return open.adopt(log);
  }

  Agenda agenda() {
    return open;
  }

  @Nullable Log open(long sliceMillis) {
    return open.logs().get(sliceMillis);
  }

  /** Adds ids that came after their slice had closed but before all its windows had. */
  void addStraggler(long sliceMillis, Chunk chunk) {
    hadStragglers = true;
    closed
        .computeIfAbsent(
            sliceMillis, time -> store.create(shard, plan.name(), LogKinds.SLICE, time))
        .append(chunk);
  }

  boolean hadStragglers() {
    return hadStragglers;
  }

  /** The logs of the slices that start in {@code [from, to)}, in order. */
  List<Log> between(long fromMillis, long toMillis) {
    List<Log> logs = new ArrayList<>(closed.subMap(fromMillis, toMillis).values());
    logs.addAll(open.logs().subMap(fromMillis, toMillis).values());
    return logs;
  }

  /** Closes a slice, and frees those that start before {@code keepFromMillis}. */
  void close(long sliceMillis, long keepFromMillis) {
    Log log = open.logs().remove(sliceMillis);
    if (log != null) {
      closed.put(sliceMillis, log);
    }
    Past.delete(closed.headMap(keepFromMillis));
  }

  void compactOpen(Compactor compactor, long slackBytes) throws IOException {
    for (Log log : open.logs().values()) {
      compact(List.of(log), compactor, slackBytes);
    }
  }

  /** Slices that will leave their window together need not be told apart. */
  void compactClosed(Compactor compactor, long slackBytes) throws IOException {
    if (!plan.slicer().slides() && compact(List.copyOf(closed.values()), compactor, slackBytes)) {
      closed.tailMap(closed.firstKey(), false).clear();
    }
  }

  boolean compact(List<Log> logs, Compactor compactor, long slackBytes) throws IOException {
    return compactor.compact(logs, plan.sets().size(), Frame.Content.VERBATIM, slackBytes);
  }
}
