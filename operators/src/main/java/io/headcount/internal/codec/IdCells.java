package io.headcount.internal.codec;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;

/**
 * Numbers pairs of a group and an id from zero, in order of arrival, without an object for each.
 */
public final class IdCells {
  private long[] ids = new long[8];
  private int[] groups = new int[8];

  /** A pair's hash above its number plus one; zero where free. */
  private long[] slots = new long[16];

  private int size;

  /** The pair's number, which is the size before the call if the pair is new. */
  public int intern(int group, long id) {
    int hash = (int) HashCommon.mix(HashCommon.mix(id) + group);
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot; (slot = slots[at]) != 0; at = (at + 1) & mask) {
      int cell = (int) slot - 1;
      if ((int) (slot >>> 32) == hash && ids[cell] == id && groups[cell] == group) {
        return cell;
      }
    }
    if (size == ids.length) {
      ids = Arrays.copyOf(ids, 2 * size);
      groups = Arrays.copyOf(groups, 2 * size);
    }
    ids[size] = id;
    groups[size++] = group;
    slots[at] = (long) hash << 32 | size;
    if (2L * size > slots.length) {
      slots = KeyTable.doubled(slots);
    }
    return size - 1;
  }

  /** Forgets the pairs, and keeps the room. */
  public void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }

  public int size() {
    return size;
  }

  /** No number reaches this before it grows, so it is a fit length for arrays by number. */
  public int capacity() {
    return ids.length;
  }

  public long id(int cell) {
    return ids[cell];
  }

  public int group(int cell) {
    return groups[cell];
  }

  public IdCells copy() {
    IdCells copy = new IdCells();
    copy.ids = ids.clone();
    copy.groups = groups.clone();
    copy.slots = slots.clone();
    copy.size = size;
    return copy;
  }

  public long heapBytes() {
    return 12L * ids.length + 8L * slots.length;
  }
}
