package io.headcount.job.event;

import io.headcount.job.event.record.ByteScan;
import io.headcount.job.event.record.Values;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Turns bytes into text, giving the same {@code String} for a value seen lately, so that common
 * group values cost no allocation and keep their hash. A value has two places; a miss costs one
 * look at them and overwrites one, so many distinct values are hardly slower than with no cache.
 * The first place is filled first, since a look at the second costs a mispredicted branch.
 */
final class TextCache {
  private static final int BITS = 13;
  private static final int SHORT_BYTES = 16;
  private static final int LONGEST_BYTES = 512;
  private static final long MIX = 0x9e3779b97f4a7c15L;

  /** In place of a length, it says that the first word is an integer. */
  private static final int INTEGER = -1;

  /** Stands in every place that has not been used. */
  private static final Entry FREE = new Entry();

  private final Entry[] entries = new Entry[1 << BITS];
  private int misses;

  TextCache() {
    Arrays.fill(entries, FREE);
  }

  /** Null unless the field is a scalar. */
  @Nullable String text(Values values, int slot) {
    String held = values.heldText(slot);
    if (held != null) {
      return held;
    }
    if (values.holdsInteger(slot)) {
      return text(values.integer(slot), 0, ByteArrays.EMPTY_ARRAY, 0, INTEGER);
    }
    return values.isScalar(slot)
        ? text(values.bytes(slot), values.start(slot), values.end(slot))
        : null;
  }

  /** The same for each of the first {@code count} of these rows. */
  void texts(Values values, int slot, int[] rows, int count, @Nullable String[] into) {
    for (int i = 0; i < count; i++) {
      values.selectRow(rows[i]);
      into[i] = text(values, slot);
    }
  }

  String text(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length > LONGEST_BYTES) {
      return ByteScan.text(bytes, from, to);
    }
    long head = ByteScan.word(bytes, from, Math.min(length, 8));
    long rest =
        length <= SHORT_BYTES
            ? ByteScan.word(bytes, from + 8, Math.max(length - 8, 0))
            : mix(bytes, from + 8, to);
    return text(head, rest, bytes, from, length);
  }

  private String text(long head, long rest, byte[] bytes, int from, int length) {
    long hash = head * MIX + Long.rotateLeft(rest * MIX, 29);
    int index = (int) (((hash ^ hash >>> 32) * MIX) >>> (64 - BITS));
    Entry entry = entries[index];
    return entry.holds(head, rest, bytes, from, length)
        ? entry.text
        : second(index, head, rest, bytes, from, length);
  }

  private String second(int first, long head, long rest, byte[] bytes, int from, int length) {
    Entry second = entries[first ^ 1];
    if (second.holds(head, rest, bytes, from, length)) {
      return second.text;
    }
    int index = entries[first] == FREE ? first : first ^ 1;
    if (entries[index] == FREE) {
      entries[index] = new Entry();
    } else {
      // An irregular choice, so that two values which alternate do not evict each other for ever.
      index ^= (int) ((++misses * MIX) >>> 63);
    }
    return entries[index].fill(head, rest, bytes, from, length);
  }

  private static long mix(byte[] bytes, int from, int to) {
    long mix = ByteScan.word(bytes, to - 8);
    for (int at = from; at < to - 8; at += 8) {
      mix = Long.rotateLeft(mix * MIX, 29) + ByteScan.word(bytes, at);
    }
    return mix;
  }

  /** The two words and the length are the whole of a short value; a longer one keeps a copy. */
  private static final class Entry {
    long head;
    long rest;
    int length = Integer.MIN_VALUE;
    byte[] copy = ByteArrays.EMPTY_ARRAY;
    String text = "";

    boolean holds(long head, long rest, byte[] bytes, int from, int length) {
      return this.head == head
          && this.rest == rest
          && this.length == length
          && (length <= SHORT_BYTES || hasCopyOf(bytes, from, length));
    }

    /** A call of the library's comparison takes longer than these few words. */
    private boolean hasCopyOf(byte[] bytes, int from, int length) {
      long difference = ByteScan.word(copy, length - 8) ^ ByteScan.word(bytes, from + length - 8);
      for (int at = 8; at < length - 8 && difference == 0; at += 8) {
        difference = ByteScan.word(copy, at) ^ ByteScan.word(bytes, from + at);
      }
      return difference == 0;
    }

    String fill(long head, long rest, byte[] bytes, int from, int length) {
      this.head = head;
      this.rest = rest;
      this.length = length;
      if (length > SHORT_BYTES) {
        copy = ByteArrays.ensureCapacity(copy, length, 0);
        System.arraycopy(bytes, from, copy, 0, length);
      }
      text = length == INTEGER ? Long.toString(head) : ByteScan.text(bytes, from, from + length);
      return text;
    }
  }
}
