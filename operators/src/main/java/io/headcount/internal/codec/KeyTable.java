package io.headcount.internal.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Numbers distinct byte strings from zero, in order of arrival, without an object for each. */
public final class KeyTable {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ByteWriter keys = new ByteWriter();
  private int[] ends = new int[8];

  /** A key's hash above its index plus one; zero where free. */
  private long[] slots = new long[16];

  private int size;

  /** A well-mixed hash. It picks the shards of strings and groups, so savepoints depend on it. */
  public static long hash(byte[] bytes, int offset, int length) {
    long hash = length;
    int at = offset;
    int end = offset + length;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = (hash ^ word(bytes, at)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 32;
      hash ^= hash >>> 16;
    }
    long tail = 0;
    if (length >= Long.BYTES) {
      long last = Long.reverseBytes(word(bytes, end - Long.BYTES));
      tail = last & ((1L << (Byte.SIZE * (end - at))) - 1);
    } else if (length > 0 && at + Long.BYTES <= bytes.length) {
      tail = Long.reverseBytes(word(bytes, at)) >>> (Long.SIZE - Byte.SIZE * length);
    } else {
      for (; at < end; at++) {
        tail = tail << 8 | (bytes[at] & 0xFF);
      }
    }
    return spread(Long.rotateLeft(hash, 56) ^ tail);
  }

  /** MurmurHash3's last step. It is spelled out, since savepoints depend on its values. */
  public static long spread(long bits) {
    bits = (bits ^ (bits >>> 33)) * 0xFF51AFD7ED558CCDL;
    bits = (bits ^ (bits >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return bits ^ (bits >>> 33);
  }

  /** The key's index, which is the size before the call if the key is new. The bytes are copied. */
  public int intern(byte[] bytes, int offset, int length) {
    // The low half, as the high half is the same for all the keys of one shard.
    int hash = (int) hash(bytes, offset, length);
    int at = slotOf(hash, bytes, offset, length);
    if (slots[at] != 0) {
      return (int) slots[at] - 1;
    }
    if (size == ends.length) {
      ends = Arrays.copyOf(ends, size * 2);
    }
    ends[size++] = keys.bytes(bytes, offset, length).size();
    slots[at] = (long) hash << 32 | size;
    if (size * 3L > slots.length * 2L) {
      slots = doubled(slots);
    }
    return size - 1;
  }

  public int intern(ByteWriter key) {
    return intern(key.array(), 0, key.size());
  }

  /** The key's index, or a negative number if it has none. */
  public int find(byte[] bytes, int offset, int length) {
    return (int) slots[slotOf((int) hash(bytes, offset, length), bytes, offset, length)] - 1;
  }

  /** The slot that holds the key, or else the free one where it belongs. */
  private int slotOf(int hash, byte[] bytes, int offset, int length) {
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot; (slot = slots[at]) != 0; at = (at + 1) & mask) {
      int index = (int) slot - 1;
      if ((int) (slot >>> 32) == hash && matches(index, bytes, offset, length)) {
        break;
      }
    }
    return at;
  }

  private boolean matches(int index, byte[] bytes, int offset, int length) {
    return equal(array(), offset(index), ends[index], bytes, offset, offset + length);
  }

  /**
   * Whether two ranges have the same bytes. The JVM's comparison reads 64 bytes at once, and so
   * waits for a cache line that a short key is not in.
   */
  public static boolean equal(byte[] a, int aFrom, int aTo, byte[] b, int bFrom, int bTo) {
    int length = aTo - aFrom;
    if (length != bTo - bFrom) {
      return false;
    }
    if (length >= Long.BYTES && length <= 2 * Long.BYTES) {
      return word(a, aFrom) == word(b, bFrom)
          && word(a, aTo - Long.BYTES) == word(b, bTo - Long.BYTES);
    }
    if (length < Long.BYTES && aFrom + Long.BYTES <= a.length && bFrom + Long.BYTES <= b.length) {
      return ((word(a, aFrom) ^ word(b, bFrom)) & ~(-1L << (Byte.SIZE * length))) == 0;
    }
    return Arrays.equals(a, aFrom, aTo, b, bFrom, bTo);
  }

  private static long word(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  public int size() {
    return size;
  }

  /** Holds every key; valid until the next is added. */
  public byte[] array() {
    return keys.array();
  }

  public int offset(int index) {
    return index == 0 ? 0 : ends[index - 1];
  }

  public int length(int index) {
    return ends[index] - offset(index);
  }

  /** The values of a key that is a {@link GroupKey}. */
  public List<@Nullable String> values(int index) {
    return GroupKey.values(array(), offset(index), length(index));
  }

  public long heapBytes() {
    return 128L + array().length + 4L * ends.length + 8L * slots.length;
  }

  /** Spreads slots that hold a hash in their high half over a table of twice the size. */
  public static long[] doubled(long[] old) {
    long[] slots = new long[old.length * 2];
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int at = (int) (slot >>> 32) & mask;
        while (slots[at] != 0) {
          at = (at + 1) & mask;
        }
        slots[at] = slot;
      }
    }
    return slots;
  }
}
