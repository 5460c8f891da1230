package io.headcount.internal.eval.frequency;

import io.headcount.api.SetExpr.Operator;
import io.headcount.internal.eval.kind.SetSource;
import io.headcount.internal.eval.kind.ShardView;
import io.headcount.internal.eval.sets.GroupSets;
import io.headcount.internal.plan.Node;
import io.headcount.internal.plan.Program;
import io.headcount.internal.plan.Slicer;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts in how many of the latest windows each id was in a set. The counts are binary numbers,
 * with a set for each digit, so a window joins or leaves at the cost of a few set operations.
 *
 * <pre>
 * Mon a b    ones  a b        in 2 or more: twos
 * Tue a c    twos  a c        in 3: twos and ones
 * Wed a c
 * </pre>
 */
public final class WindowCounts implements SetSource {
  private final int memory;
  private final int windows;

  /** By node, in how many of the windows it wants an id. */
  private final Map<Integer, Integer> times;

  /**
   * The lowest first, of the windows that will stay for the next. None is changed, only replaced.
   */
  private final GroupSets[] digits;

  private long openMillis = Long.MIN_VALUE;
  private boolean counted;

  private WindowCounts(int memory, int windows, Map<Integer, Integer> times) {
    this.memory = memory;
    this.windows = windows;
    this.times = times;
    this.digits = new GroupSets[Integer.SIZE - Integer.numberOfLeadingZeros(windows)];
    Arrays.fill(digits, new GroupSets(0));
  }

  /** See {@link SetSource.Kind}. */
  public static List<WindowCounts> sourcesOf(ShardView shard) {
    Map<Node.Recent, WindowCounts> sources = new LinkedHashMap<>();
    Program program = shard.plan().program();
    shard
        .nodes(Node.LookBack.class)
        .forEach(
            (node, back) -> {
              if (program.countsWindows(back)) {
                int memory = program.memoryOf(back.operand());
                sources
                    .computeIfAbsent(
                        new Node.Recent(back.operand(), back.windows()),
                        same -> new WindowCounts(memory, back.windows(), new HashMap<>()))
                    .times
                    .put(node, back instanceof Node.Often often ? often.times() : 1);
              }
            });
    return List.copyOf(sources.values());
  }

  @Override
  public void prepare(long sliceMillis, ShardView shard) throws IOException {
    Slicer slicer = shard.plan().slicer();
    long startMillis = slicer.windowStart(sliceMillis);
    if (startMillis == openMillis) {
      return;
    }
    boolean follows = slicer.earlierWindowStart(startMillis, 1) == openMillis;
    long oldestMillis = slicer.earlierWindowStart(startMillis, windows);
    if (!follows && times.values().stream().allMatch(least -> least == 1)) {
      // Counting would pay only if another window followed, and a shard that is read in parts has
      // none.
      GroupSets union = shard.past().union(memory, oldestMillis, startMillis - 1, shard.reader());
      times.keySet().forEach(node -> shard.lookBacks()[node] = union);
      openMillis = startMillis;
      counted = false;
      return;
    }
    if (follows && counted) {
      count(Operator.INTERSECTION, shard, openMillis);
    } else {
      Arrays.fill(digits, new GroupSets(0));
      for (int back = 1; back <= windows; back++) {
        count(Operator.INTERSECTION, shard, slicer.earlierWindowStart(startMillis, back));
      }
    }
    openMillis = startMillis;
    counted = true;
    times.forEach((node, least) -> shard.lookBacks()[node] = atLeast(least));
    // By the next window, this one's log may have been freed.
    count(Operator.DIFFERENCE, shard, oldestMillis);
  }

  @Override
  public void evaluate(long sliceMillis, ShardView shard, @Nullable GroupSets[] byNode) {
    times.keySet().forEach(node -> byNode[node] = shard.lookBacks()[node]);
  }

  @Override
  public WindowCounts fork() {
    WindowCounts fork = new WindowCounts(memory, windows, times);
    System.arraycopy(digits, 0, fork.digits, 0, digits.length);
    fork.counted = counted;
    fork.openMillis = openMillis;
    return fork;
  }

  @Override
  public long heapBytes() {
    return Stream.of(digits).mapToLong(GroupSets::heapBytes).sum();
  }

  /** Adds a window if the carry is an intersection, and takes it away if that is a difference. */
  private void count(Operator carries, ShardView shard, long startMillis) throws IOException {
    GroupSets carry = shard.past().union(memory, startMillis, startMillis, shard.reader());
    for (int digit = 0; digit < digits.length; digit++) {
      GroupSets before = digits[digit];
      digits[digit] = GroupSets.combine(Operator.XOR, before, carry);
      carry = GroupSets.combine(carries, carry, before);
    }
  }

  private GroupSets atLeast(int least) {
    int lowest = Integer.numberOfTrailingZeros(least);
    GroupSets enough = digits[lowest];
    for (int digit = lowest + 1; digit < digits.length; digit++) {
      Operator operator = (least & 1 << digit) == 0 ? Operator.UNION : Operator.INTERSECTION;
      enough = GroupSets.combine(operator, digits[digit], enough);
    }
    return enough;
  }
}
