package io.headcount.internal.plan;

import io.headcount.api.Metric;
import io.headcount.api.SetExpr;
import io.headcount.internal.codec.EventNeed;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A metric's counted expressions as a list of distinct nodes, operands first. Names are resolved
 * and {@code anywhere} is pushed down to the stored sets.
 *
 * <p>How far {@code previous(last(ids, 3), 2)} reaches, counted for Friday:
 *
 * <pre>
 * node                    covers    reach
 * 0 Stored(ids)           Fri       0
 * 1 Recent(0, 2 windows)  Wed, Thu  0 + 2
 * 2 Binary(1 union 0)     Wed-Fri   max(2, 0)
 * 3 Previous(2, 2 back)   Mon-Wed   2 + 2
 * </pre>
 *
 * Two values are remembered, node 0's and node 2's, each for two windows. An event on Monday gives
 * its group a row until Friday. {@code seen_before} adds no reach, or no group would ever end.
 */
public final class Program {
  private final List<Node> nodes;
  private final List<Traits> traits;
  private final List<String> storedKinds;
  private final int[] counted;
  private final List<Memory> memories;
  private final List<Integer> stepped;
  private final List<Trace> traces;
  private final List<String> audiences;
  private final int reach;
  private final long lagMillis;
  private final int activeWindows;
  private final boolean needsEveryShard;
  private final boolean looksBackToAudience;
  private final boolean looksAnywhere;
  private final boolean looksBackForEver;
  private final boolean combinesWithinGroups;

  /**
   * What must be remembered of one node's values at the ends of windows.
   *
   * @param windows how many of the latest to keep apart
   * @param seen whether to keep the union of them all
   */
  public record Memory(int node, int windows, boolean seen) {}

  Program(
      Metric<?> metric, List<String> storedSets, List<String> storedKinds, List<SetExpr> counts) {
    SetCompiler compiler = new SetCompiler(metric, storedSets, storedKinds);
    this.counted = counts.stream().mapToInt(compiler::compile).toArray();
    this.storedKinds = storedKinds;
    this.nodes = compiler.nodes;
    this.traits = compiler.traits;
    memories = findMemories();
    stepped =
        nodesOf(Node.Earlier.class)
            .map(Node.Earlier::operand)
            .distinct()
            .sorted(Comparator.comparing(this::digest))
            .toList();
    traces = Trace.of(nodes, storedKinds);
    audiences = nodesOf(Node.Listed.class).map(Node.Listed::audience).sorted().toList();
    reach = traits.stream().mapToInt(Traits::reach).max().orElse(0);
    lagMillis = traits.stream().mapToLong(Traits::lagMillis).max().orElse(0);
    activeWindows =
        Stream.concat(memories.stream().map(Memory::node), stepped.stream())
            .mapToInt(node -> traits.get(node).settle() + 1)
            .reduce(reach, Math::max);
    looksBackToAudience = findsAudienceInThePast();
    needsEveryShard =
        looksBackToAudience
            || Arrays.stream(counted).anyMatch(node -> !traits.get(node).anchored());
    looksAnywhere = traits.stream().anyMatch(Traits::shared);
    looksBackForEver = memories.stream().anyMatch(Memory::seen);
    combinesWithinGroups =
        Arrays.stream(counted).anyMatch(node -> nodes.get(node) instanceof Node.Binary)
            && Arrays.stream(counted).noneMatch(node -> traits.get(node).shared())
            && traces.isEmpty()
            && stepped.isEmpty()
            && audiences.isEmpty()
            && nodesOf(Node.Often.class).findAny().isEmpty();
  }

  public List<Node> nodes() {
    return nodes;
  }

  public int counts() {
    return counted.length;
  }

  /** The node whose size is the count with this index. */
  public int counted(int count) {
    return counted[count];
  }

  /** In an order that depends only on their meaning, since their indexes name stored logs. */
  public List<Memory> memories() {
    return memories;
  }

  /** The index of the memory of a node that is looked back to. */
  public int memoryOf(int node) {
    int index = memories.size() - 1;
    while (index >= 0 && memories.get(index).node() != node) {
      index--;
    }
    return index;
  }

  /** The nodes that {@code earlier} looks back to, in an order like that of the memories. */
  public List<Integer> stepped() {
    return stepped;
  }

  public List<Trace> traces() {
    return traces;
  }

  /** The trace that has a stored set's events. */
  public Trace trace(EventNeed need, int set) {
    return traces.stream()
        .filter(trace -> trace.need() == need && trace.sets().contains(set))
        .findFirst()
        .orElseThrow();
  }

  /** The names of those that are counted, in order. */
  public List<String> audiences() {
    return audiences;
  }

  /** The first stored set of a kind of id. */
  public int setOfKind(String kind) {
    return storedKinds.indexOf(kind);
  }

  /** Whether anything is kept beside the slices. */
  public boolean remembers() {
    return !memories.isEmpty() || keepsToggles();
  }

  /** Whether some value is decoded from all its changes, and so is worth keeping on the heap. */
  public boolean keepsToggles() {
    return looksBackForEver || !stepped.isEmpty() || !audiences.isEmpty();
  }

  /** At least as long as all that {@code earlier} adds to the {@link #reach}. */
  public long lagMillis() {
    return lagMillis;
  }

  /** How many windows back an event gives its group a row. */
  public int reach() {
    return reach;
  }

  /** For how many windows after its last event a shard has anything to count or remember. */
  public int activeWindows() {
    return activeWindows;
  }

  /** Whether a shard can add to a count although it has had no event for any length of time. */
  public boolean needsEveryShard() {
    return needsEveryShard;
  }

  /** Whether a remembered value can change without an event, as an audience does. */
  public boolean looksBackToAudience() {
    return looksBackToAudience;
  }

  public boolean looksAnywhere() {
    return looksAnywhere;
  }

  /** Whether some count combines sets, and an event changes only its own groups' counts. */
  public boolean combinesWithinGroups() {
    return combinesWithinGroups;
  }

  public boolean looksBackForEver() {
    return looksBackForEver;
  }

  /**
   * Whether a look-back is moved on by counting each id's windows. A union is, if its operand can
   * have both a base and groups that differ from it.
   */
  public boolean countsWindows(Node.LookBack back) {
    return back instanceof Node.Often
        || (back instanceof Node.Recent
            && back.windows() > 1
            && traits.get(back.operand()).spread() == Traits.Spread.BOTH);
  }

  /** Equal for two nodes that mean the same. */
  String digest(int node) {
    return traits.get(node).digest();
  }

  private <N extends Node> Stream<N> nodesOf(Class<N> type) {
    return nodes.stream().filter(type::isInstance).map(type::cast);
  }

  private boolean findsAudienceInThePast() {
    BitSet listed = new BitSet();
    for (int index = 0; index < nodes.size(); index++) {
      Node node = nodes.get(index);
      listed.set(
          index, node instanceof Node.Listed || node.operands().stream().anyMatch(listed::get));
    }
    return Stream.concat(memories.stream().map(Memory::node), stepped.stream())
        .anyMatch(listed::get);
  }

  private List<Memory> findMemories() {
    Map<Integer, Memory> byNode = new HashMap<>();
    for (Node node : nodes) {
      if (node instanceof Node.LookBack back) {
        // A count of windows needs the one that has just left, to take it away.
        byNode.merge(
            back.operand(),
            new Memory(
                back.operand(),
                back.windows() + (node instanceof Node.Often ? 1 : 0),
                node instanceof Node.Seen),
            (a, b) ->
                new Memory(a.node(), Math.max(a.windows(), b.windows()), a.seen() || b.seen()));
      }
    }
    return byNode.values().stream()
        .sorted(Comparator.comparing(memory -> traits.get(memory.node()).digest()))
        .toList();
  }
}
