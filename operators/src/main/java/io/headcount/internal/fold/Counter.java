package io.headcount.internal.fold;

import io.headcount.internal.plan.Program;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Each group's counts, kept from step to step. Whether an expression has an id depends on that id
 * alone, so a step that touches few of a group's ids counts among those, before and after.
 */
final class Counter {
  /** Counting among one id costs about as much as combining this many bytes of two sets. */
  private static final int BYTES_PER_ID_COUNTED = 256;

  private final Program program;
  private final BitSet known;
  private long[] counts;

  Counter(Program program) {
    this(program, new BitSet(), new long[0]);
  }

  private Counter(Program program, BitSet known, long[] counts) {
    this.program = program;
    this.known = known;
    this.counts = counts;
  }

  /** Whether keeping counts can save work: sets are combined, and no group depends on another. */
  boolean isIncremental() {
    return !known.isEmpty();
  }

  void forget() {
    known.clear();
  }

  /** Call before the ids in {@code touched}, and no others, join or leave their groups' sets. */
  void beforeChange(Sets touched, Frame window, Expressions before) {
    for (int group = 0; group < touched.limit(); group++) {
      long ids = touched.get(group).size();
      if (ids > 0 && known.get(group)) {
        if (ids * BYTES_PER_ID_COUNTED < window.sets(0).get(group).heapBytes()) {
          before.countAmong(touched.get(group), group, -1, counts, offset(group));
        } else {
          known.clear(group);
        }
      }
    }
  }

  /** Brings the counts of the first {@code groups} groups up to date. */
  void afterChange(Sets touched, int groups, Expressions after) {
    if (counts.length < offset(groups)) {
      counts = Arrays.copyOf(counts, offset(groups + groups / 4));
    }
    for (int group = Groups.BASE + 1; group < groups; group++) {
      if (!known.get(group)) {
        after.count(group, counts, offset(group));
      } else if (!touched.get(group).isEmpty()) {
        after.countAmong(touched.get(group), group, 1, counts, offset(group));
      }
    }
    if (program.combinesWithinGroups()) {
      known.set(Groups.BASE + 1, groups);
    }
  }

  /** Every group's counts above the base's, from {@link #offset}. */
  long[] counts() {
    return counts;
  }

  int offset(int group) {
    return group * program.counts();
  }

  boolean isZero(int group) {
    for (int i = offset(group); i < offset(group + 1); i++) {
      if (counts[i] != 0) {
        return false;
      }
    }
    return true;
  }

  Counter fork() {
    return new Counter(program, (BitSet) known.clone(), counts.clone());
  }

  long heapBytes() {
    return 8L * counts.length;
  }
}
