package io.headcount.internal.fold;

import io.headcount.internal.plan.Level;
import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.GroupKey;
import io.headcount.internal.wire.KeyTable;
import java.util.Arrays;
import java.util.List;

/** Numbers the groups that one shard has met in a metric, totals included. */
final class Groups {
  /** Stands for every group without ids of its own; see {@link Sets}. Its key is empty. */
  static final int BASE = 0;

  final KeyTable keys = new KeyTable();
  private final List<Level> levels;
  private final ByteWriter key = new ByteWriter();

  /** For each finest group, its group at each further level; zero until it is needed. */
  private int[] totals = {};

  Groups(List<Level> levels) {
    this.levels = levels;
    keys.intern(key);
  }

  int size() {
    return keys.size();
  }

  int levels() {
    return levels.size();
  }

  /** The group that a finest group belongs to at a level. */
  int at(int level, int finest) {
    if (level == 0) {
      return finest;
    }
    int slot = finest * (levels.size() - 1) + level - 1;
    if (slot >= totals.length) {
      totals = Arrays.copyOf(totals, slot * 2 + 1);
    }
    if (totals[slot] == BASE) {
      GroupKey.project(
          keys.array(),
          keys.offset(finest),
          levels.get(level).fields(),
          GroupKey.start(key, level));
      totals[slot] = keys.intern(key);
    }
    return totals[slot];
  }

  /** The group of all events, which a metric that looks anywhere always has. */
  int grandTotal() {
    int level = 0;
    while (!levels.get(level).fields().isEmpty()) {
      level++;
    }
    return keys.intern(GroupKey.start(key, level));
  }

  int levelOf(int group) {
    return GroupKey.level(keys.array(), keys.offset(group));
  }

  long heapBytes() {
    return keys.heapBytes() + 4L * totals.length;
  }
}
