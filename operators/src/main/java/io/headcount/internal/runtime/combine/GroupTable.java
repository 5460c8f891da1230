package io.headcount.internal.runtime.combine;

import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.KeyTable;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct combinations of field values from zero, and encodes each once. A group is
 * given as {@code width} values from an offset in an array.
 */
final class GroupTable {
  /** From this size on, a look-up mostly waits for memory. */
  private static final int LARGE = 4096;

  final int width;
  private final ByteWriter keys = new ByteWriter();
  private @Nullable String[] values;
  private int[] keyEnds = new int[2];

  /** A group's hash above its index plus one; zero where free. */
  private long[] slots = new long[4];

  private int size;

  /** Only keeps the compiler from dropping reads that fill the processor's cache. */
  long prefetched;

  GroupTable(int width) {
    this.width = width;
    this.values = new String[2 * width];
  }

  int intern(@Nullable String[] groups, int offset) {
    return intern(groups, offset, hash(groups, offset));
  }

  /**
   * Numbers consecutive groups. Each of the short loops lets the processor wait for many reads at
   * once, where one group at a time would wait for each read of a large table in turn.
   */
  int[] internAll(@Nullable String[] groups, int count) {
    int[] indexes = new int[count];
    int[] hashes = new int[count];
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(groups, i * width);
    }
    for (int i = 0; i < count * width; i++) {
      String value = groups[i];
      prefetched += value == null || value.isEmpty() ? 0 : value.charAt(value.length() - 1);
    }
    for (int i = 0; i < count; i++) {
      long slot = slots[hashes[i] & (slots.length - 1)];
      indexes[i] = (int) (slot >>> 32) == hashes[i] ? (int) slot - 1 : -1;
    }
    for (int i = 0; i < count; i++) {
      if (indexes[i] < 0 || !matches(indexes[i], groups, i * width)) {
        indexes[i] = intern(groups, i * width, hashes[i]);
      }
    }
    return indexes;
  }

  boolean isLarge() {
    return size >= LARGE;
  }

  /** Forgets the groups, and keeps the room. */
  void clear() {
    Arrays.fill(values, 0, size * width, null);
    Arrays.fill(slots, 0);
    keys.clear();
    size = 0;
  }

  int size() {
    return size;
  }

  /** The arrays, and as much again as the keys for the values' texts. */
  long heapBytes() {
    return 2L * keys.array().length + 4L * (values.length + keyEnds.length) + 8L * slots.length;
  }

  byte[] keys() {
    return keys.array();
  }

  int keyOffset(int group) {
    return group == 0 ? 0 : keyEnds[group - 1];
  }

  int keyLength(int group) {
    return keyEnds[group] - keyOffset(group);
  }

  private int hash(@Nullable String[] groups, int offset) {
    if (width == 1) {
      return HashCommon.mix(Objects.hashCode(groups[offset]));
    }
    int hash = 0;
    for (int field = 0; field < width; field++) {
      // Short texts have small hash codes, which a plain polynomial would make collide.
      hash = HashCommon.mix(hash + Objects.hashCode(groups[offset + field]));
    }
    return hash;
  }

  private int intern(@Nullable String[] groups, int offset, int hash) {
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot; (slot = slots[at]) != 0; at = (at + 1) & mask) {
      if ((int) (slot >>> 32) == hash && matches((int) slot - 1, groups, offset)) {
        return (int) slot - 1;
      }
    }
    return add(groups, offset, hash, at);
  }

  private boolean matches(int index, @Nullable String[] groups, int offset) {
    if (width == 1) {
      return Objects.equals(values[index], groups[offset]);
    }
    for (int field = 0; field < width; field++) {
      if (!Objects.equals(values[index * width + field], groups[offset + field])) {
        return false;
      }
    }
    return true;
  }

  private int add(@Nullable String[] groups, int offset, int hash, int at) {
    if (size == keyEnds.length) {
      keyEnds = Arrays.copyOf(keyEnds, size * 2);
      values = Arrays.copyOf(values, size * 2 * width);
    }
    keys.varint(0);
    for (int field = 0; field < width; field++) {
      values[size * width + field] = groups[offset + field];
      keys.value(groups[offset + field]);
    }
    keyEnds[size++] = keys.size();
    slots[at] = (long) hash << 32 | size;
    // A small table stays sparse, since each extra probe is a mispredicted branch for an event.
    if (size * (size < 1024 ? 8L : 2L) > slots.length) {
      slots = KeyTable.doubled(slots);
    }
    return size - 1;
  }
}
