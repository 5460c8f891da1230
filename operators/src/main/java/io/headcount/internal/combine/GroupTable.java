package io.headcount.internal.combine;

import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.GroupKey;
import io.headcount.internal.wire.KeyTable;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct combinations of field values from zero, and encodes each once. */
final class GroupTable {
  private final int width;
  private final ByteWriter keys = new ByteWriter();
  private @Nullable String[] values;
  private int[] keyEnds = new int[2];

  /** A group's hash above its index plus one; zero where free. */
  private long[] slots = new long[4];

  private int size;

  GroupTable(int width) {
    this.width = width;
    this.values = new String[2 * width];
  }

  int intern(@Nullable String[] group) {
    int hash = 0;
    for (String value : group) {
      // Short texts have small hash codes, which a plain polynomial would make collide.
      hash = HashCommon.mix(hash + Objects.hashCode(value));
    }
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot; (slot = slots[at]) != 0; at = (at + 1) & mask) {
      if ((int) (slot >>> 32) == hash && matches((int) slot - 1, group)) {
        return (int) slot - 1;
      }
    }
    return add(group, hash, at);
  }

  int size() {
    return size;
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

  private boolean matches(int index, @Nullable String[] group) {
    for (int field = 0; field < group.length; field++) {
      if (!Objects.equals(values[index * width + field], group[field])) {
        return false;
      }
    }
    return true;
  }

  private int add(@Nullable String[] group, int hash, int at) {
    if (size == keyEnds.length) {
      keyEnds = Arrays.copyOf(keyEnds, size * 2);
      values = Arrays.copyOf(values, size * 2 * width);
    }
    System.arraycopy(group, 0, values, size * width, width);
    keys.varint(0);
    for (String value : group) {
      GroupKey.append(keys, value);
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
