package io.headcount.internal.eval.kind;

import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.plan.MetricPlan;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Adds up counts by group, as shards give them or as a {@link Shares} wrote them. */
public class Sums implements CountSink {
  private static final int MANY_GROUPS = 16_384;

  public final KeyTable keys = new KeyTable();
  private final int width;
  private final long[] base;
  private final BitSet marked = new BitSet();
  private long[] excess;
  private @Nullable GroupTally[] tallies = new GroupTally[4];
  private long tallyBytes;
  private long additions;

  public Sums(MetricPlan plan) {
    this.width = plan.gathering().width(plan.program());
    this.base = new long[width];
    this.excess = new long[tallies.length * width];
  }

  @Override
  public void addBase(long[] counts) {
    for (int i = 0; i < width; i++) {
      base[i] += counts[i];
    }
  }

  @Override
  public void add(
      byte[] key, int offset, int length, @Nullable GroupTally tally, long[] counts, int at) {
    int group = addTally(key, offset, length, tally);
    additions++;
    for (int i = 0; i < width; i++) {
      addExcess(group, i, counts[at + i]);
    }
  }

  /** Returns the group's number. */
  int addTally(byte[] key, int offset, int length, @Nullable GroupTally tally) {
    int group = groupOf(key, offset, length);
    if (tally != null) {
      tallyBytes += tallies[group] == null ? tally.heapBytes() : 0;
      tallies[group] = GroupTally.merged(tallies[group], tally);
    }
    return group;
  }

  void addExcess(int group, int count, long amount) {
    excess[group * width + count] += amount;
  }

  @Override
  public void mark(byte[] key, int offset, int length) {
    marked.set(groupOf(key, offset, length));
  }

  public int groups() {
    return keys.size();
  }

  public boolean isMarked(int group) {
    return marked.get(group);
  }

  public @Nullable GroupTally tally(int group) {
    return tallies[group];
  }

  public long count(int group, int count) {
    return base[count] + excess[group * width + count];
  }

  public long heapBytes() {
    return keys.heapBytes() + 8L * excess.length + 4L * tallies.length + tallyBytes;
  }

  /** Whether the groups have outgrown the processor's nearer caches. */
  public boolean isCrowded() {
    return keys.size() >= MANY_GROUPS;
  }

  /** Whether there are many groups, and adding up has hardly made them fewer. */
  public boolean isFutile() {
    return isCrowded() && 4L * keys.size() > 3 * additions;
  }

  public void writeTo(CountSink out) {
    out.addBase(base);
    for (int group = 0; group < keys.size(); group++) {
      int offset = keys.offset(group);
      out.add(keys.array(), offset, keys.length(group), tallies[group], excess, group * width);
    }
  }

  private int groupOf(byte[] key, int offset, int length) {
    int group = keys.intern(key, offset, length);
    if (group == tallies.length) {
      tallies = Arrays.copyOf(tallies, group * 2);
      excess = Arrays.copyOf(excess, group * 2 * width);
    }
    return group;
  }
}
