package io.headcount.internal.fold;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Program;
import io.headcount.internal.store.Log;
import io.headcount.internal.wire.Chunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiFunction;

/**
 * The logs in which one shard remembers a metric's earlier windows, as far as its expressions
 * reach.
 *
 * <p>Each {@link Program.Memory} has a log for each window and one of toggles for the union of all.
 * A window without a log has the value of the nearest earlier one that has, so a shard with nothing
 * to do can skip any number of windows. Further logs name the groups that had events.
 */
final class Past {
  private static final int ACTIVE_GROUPS = LogKinds.FIRST_PAST;

  private final Plan plan;
  private final BiFunction<Integer, Long, Log> creator;

  /** By kind, counted from {@link #ACTIVE_GROUPS}, and then by the start of the window. */
  private final List<NavigableMap<Long, Log>> logs = new ArrayList<>();

  Past(Plan plan, BiFunction<Integer, Long, Log> creator) {
    this.plan = plan;
    this.creator = creator;
    for (int kind = ACTIVE_GROUPS; kind < windowKind(plan.program().memories().size()); kind++) {
      logs.add(new TreeMap<>());
    }
  }

  void adopt(Log log) {
    of(log.kind()).put(log.time(), log);
  }

  /**
   * The logs whose union is a memory's value over the windows that start from one time to another.
   */
  Collection<Log> windows(int memory, long firstMillis, long lastMillis) {
    NavigableMap<Long, Log> windows = of(windowKind(memory));
    Long floor = windows.floorKey(firstMillis);
    return windows.subMap(floor == null ? firstMillis : floor, true, lastMillis, true).values();
  }

  Collection<Log> activeGroups(long firstMillis, long lastMillis) {
    return of(ACTIVE_GROUPS).subMap(firstMillis, true, lastMillis, true).values();
  }

  Log window(int memory, long startMillis) {
    return log(windowKind(memory), startMillis);
  }

  Log activeGroups(long startMillis) {
    return log(ACTIVE_GROUPS, startMillis);
  }

  Log seen(int memory) {
    return log(windowKind(memory) + 1, 0);
  }

  /** Frees what no later window can reach, after every part has written the window that ended. */
  void closeWindow(long startMillis, long endMillis) {
    List<Program.Memory> memories = plan.program().memories();
    for (int memory = 0; memory < memories.size(); memory++) {
      NavigableMap<Long, Log> windows = of(windowKind(memory));
      Log latest = windows.get(startMillis);
      if (latest == null) {
        continue;
      }
      Map.Entry<Long, Log> before = windows.lowerEntry(startMillis);
      if (latest.bytes() == 0 && (before == null || before.getValue().bytes() == 0)) {
        windows.remove(startMillis);
      } else if (latest.bytes() == 0) {
        latest.append(Chunk.EMPTY);
      }
      Map.Entry<Long, Log> oldest =
          windows.floorEntry(
              plan.slicer().earlierWindowStart(endMillis, memories.get(memory).windows()));
      if (oldest != null) {
        delete(windows.headMap(oldest.getKey(), oldest.getValue().bytes() == 0));
      }
    }
    long reachMillis = plan.slicer().earlierWindowStart(endMillis, plan.program().reach());
    delete(of(ACTIVE_GROUPS).headMap(reachMillis, false));
  }

  void compact(Compactor compactor, long slackBytes) throws IOException {
    for (int memory = 0; memory < plan.program().memories().size(); memory++) {
      compactor.compact(List.of(seen(memory)), 1, Frame.Content.TOGGLES, slackBytes);
    }
  }

  /** A copy whose new windows stay on the heap. Its logs of toggles must not be written. */
  Past fork() {
    Past fork = new Past(plan, (kind, time) -> Log.detached());
    for (int i = 0; i < logs.size(); i++) {
      fork.logs.get(i).putAll(logs.get(i));
    }
    return fork;
  }

  long weight() {
    long weight = 0;
    for (NavigableMap<Long, Log> ofKind : logs) {
      for (Log log : ofKind.values()) {
        weight += log.weight();
      }
    }
    return weight;
  }

  static void delete(Map<Long, Log> dead) {
    dead.values().forEach(Log::delete);
    dead.clear();
  }

  private Log log(int kind, long time) {
    return of(kind).computeIfAbsent(time, key -> creator.apply(kind, time));
  }

  private NavigableMap<Long, Log> of(int kind) {
    return logs.get(kind - ACTIVE_GROUPS);
  }

  private static int windowKind(int memory) {
    return ACTIVE_GROUPS + 1 + 2 * memory;
  }
}
