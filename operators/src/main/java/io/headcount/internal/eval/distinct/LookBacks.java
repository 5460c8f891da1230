package io.headcount.internal.eval.distinct;

import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.eval.kind.ShardView;
import io.headcount.internal.eval.sets.GroupData;
import io.headcount.internal.eval.sets.GroupIndex;
import io.headcount.internal.eval.sets.GroupSets;
import io.headcount.internal.eval.sets.PartReader;
import io.headcount.internal.eval.sets.WindowHistory;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Node;
import io.headcount.internal.plan.Program;
import io.headcount.internal.store.Log;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of a metric's look-backs during one window, decoded from its {@link WindowHistory}.
 */
final class LookBacks {
  private final MetricPlan plan;
  private final List<Program.Memory> memories;
  private final GroupIndex groups;
  private final PartReader reader;
  private final WindowHistory past;
  private final ShardView shard;

  /** By memory. Unlike the other values these are carried from one window to the next. */
  private final @Nullable GroupSets[] seen;

  private final @Nullable GroupSets[] byNode;

  /** By node, for the unions of latest windows that can be carried on too. */
  private final @Nullable RecentUnion[] recents;

  /** For each group, the start of the latest window before {@link #openMillis} with an event. */
  private long[] activeMillis = {};

  private long openMillis = Long.MIN_VALUE;
  private long reachMillis = Long.MAX_VALUE;

  LookBacks(ShardView shard) {
    this.shard = shard;
    this.plan = shard.plan();
    this.memories = plan.program().memories();
    this.groups = shard.groups();
    this.reader = shard.reader();
    this.past = shard.past();
    this.seen = new GroupSets[memories.size()];
    this.byNode = shard.lookBacks();
    this.recents = new RecentUnion[byNode.length];
  }

  /** Loads the values for this slice's window; false if they are the same as before. */
  boolean open(long sliceMillis) throws IOException {
    long startMillis = plan.slicer().windowStart(sliceMillis);
    if (plan.reach().exists()) {
      reachMillis = plan.reach().from(sliceMillis);
    }
    if (startMillis == openMillis) {
      return false;
    }
    List<Node> nodes = plan.program().nodes();
    for (int i = 0; i < nodes.size(); i++) {
      if (nodes.get(i) instanceof Node.LookBack back && !plan.program().countsWindows(back)) {
        byNode[i] = load(i, back, startMillis);
      }
    }
    if (plan.reach().exists()) {
      long horizonMillis = plan.reach().horizon(startMillis);
      long fromMillis =
          startMillis < openMillis ? horizonMillis : Math.max(horizonMillis, openMillis);
      for (Log log : past.activeGroups(fromMillis, startMillis)) {
        markActive(
            new GroupData(groups, 0).read(log, GroupData.Content.VERBATIM, reader), log.time());
      }
    }
    openMillis = startMillis;
    return !plan.slicer().slides();
  }

  GroupSets of(int node) {
    return Objects.requireNonNull(byNode[node]);
  }

  /** Whether the group had an event in the earlier windows that give it a row in this one. */
  boolean wasActive(int group) {
    return group < activeMillis.length && activeMillis[group] >= reachMillis;
  }

  /** Remembers the open window, which has just ended. */
  void close(GroupData window, SetEvaluator sets) {
    long startMillis = openMillis;
    // Every value must be taken before any seen set moves on, as one may be made of the other.
    List<GroupSets> values =
        memories.stream().map(memory -> sets.valueOf(memory.node(), groups.size())).toList();

    GroupSets[] changes = new GroupSets[seen.length];
    for (int i = 0; i < seen.length; i++) {
      if (memories.get(i).windows() > 0) {
        shard.write(new GroupData(groups, values.get(i)), past.window(i, startMillis));
      }
      GroupSets before = seen[i];
      changes[i] =
          before == null ? new GroupSets(0) : before.changeFromUniting(values.get(i)).copy();
    }
    for (int i = 0; i < seen.length; i++) {
      GroupSets before = seen[i];
      if (before != null) {
        before.toggleAll(changes[i]);
        if (!shard.isFork()) {
          shard.write(new GroupData(groups, changes[i]), past.seen(i).at(startMillis));
        }
      }
    }
    if (plan.reach().exists()) {
      GroupData active = new GroupData(groups, 0);
      for (int group = 0; group < window.limit(); group++) {
        active.setTally(group, window.tally(group) == null ? null : GroupTally.NONE);
      }
      shard.write(active, past.activeGroups(startMillis));
    }
    Arrays.fill(byNode, null);
  }

  /** A copy that stores nothing, valid for as long as this instance is left alone. */
  LookBacks fork(ShardView forked) {
    LookBacks fork = new LookBacks(forked);
    for (int i = 0; i < seen.length; i++) {
      GroupSets sets = seen[i];
      fork.seen[i] = sets == null ? null : sets.fork();
    }
    System.arraycopy(byNode, 0, fork.byNode, 0, byNode.length);
    for (int node = 0; node < recents.length; node++) {
      RecentUnion union = recents[node];
      fork.recents[node] = union == null ? null : union.fork();
    }
    fork.activeMillis = activeMillis.clone();
    fork.openMillis = openMillis;
    fork.reachMillis = reachMillis;
    return fork;
  }

  long heapBytes() {
    long bytes = 8L * activeMillis.length;
    for (GroupSets sets : seen) {
      bytes += sets == null ? 0 : sets.heapBytes();
    }
    for (int node = 0; node < byNode.length; node++) {
      GroupSets sets = byNode[node];
      RecentUnion union = recents[node];
      boolean counted = union != null || plan.program().nodes().get(node) instanceof Node.Seen;
      bytes += union == null ? 0 : union.heapBytes();
      bytes += sets == null || counted ? 0 : sets.heapBytes();
    }
    return bytes;
  }

  private GroupSets load(int index, Node.LookBack node, long startMillis) throws IOException {
    int memory = plan.program().memoryOf(node.operand());
    if (node instanceof Node.Previous previous) {
      long then = earlier(startMillis, previous.windows());
      return past.union(memory, then, then, reader);
    }
    if (node instanceof Node.Recent recent) {
      long firstMillis = earlier(startMillis, recent.windows());
      if (recents[index] == null && recent.windows() > 1) {
        recents[index] =
            new RecentUnion(memory, groups, (log, into) -> past.read(memory, log, into, reader));
      }
      RecentUnion union = recents[index];
      return union == null
          ? past.union(memory, firstMillis, startMillis - 1, reader)
          : union.moveTo(past, firstMillis, startMillis);
    }
    GroupSets sets = seen[memory];
    if (sets == null) {
      GroupData all = new GroupData(groups, 1);
      for (Log log : past.seen(memory).before(startMillis)) {
        all.read(log, GroupData.Content.TOGGLES, reader);
      }
      sets = all.sets(0);
      seen[memory] = sets;
    }
    return sets;
  }

  private void markActive(GroupData window, long startMillis) {
    int known = activeMillis.length;
    if (known < window.limit()) {
      activeMillis = Arrays.copyOf(activeMillis, window.limit() + known / 4);
      Arrays.fill(activeMillis, known, activeMillis.length, Long.MIN_VALUE);
    }
    for (int group = 0; group < window.limit(); group++) {
      if (window.tally(group) != null) {
        activeMillis[group] = startMillis;
      }
    }
  }

  private long earlier(long startMillis, int windows) {
    return plan.slicer().earlierWindowStart(startMillis, windows);
  }
}
