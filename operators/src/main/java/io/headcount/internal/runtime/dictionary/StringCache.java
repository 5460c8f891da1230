package io.headcount.internal.runtime.dictionary;

import io.headcount.internal.codec.KeyTable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * An exact map from strings to their positions in a shard, at about 14 bytes beyond each string and
 * no object for any. Entries lie end to end in pages, and are named by references that rise.
 *
 * <pre>
 * position  i32
 * length    u16
 * string    bytes
 * </pre>
 */
final class StringCache {
  static final int ABSENT = -1;

  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle CHAR =
      MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);

  /** A page just holds the longest id that combine lets through. */
  private static final int PAGE_BITS = 15;

  private static final int PAGE_BYTES = 1 << PAGE_BITS;
  private static final int HEADER_BYTES = Integer.BYTES + Character.BYTES;

  /** References are ints, so one cache must be emptied before it grows far past this. */
  static final long MAX_BYTES = 1 << 30;

  private static final int LINE_BYTES = 64;

  /** More would not stay in a core's own cache. */
  private static final int MOST_WARMED_BYTES = 1 << 20;

  private static final int SLOT_BYTES = 1 + Integer.BYTES;

  /**
   * Each is a tag and a reference, side by side so that one read from memory brings both. The tag
   * is seven bits of the entry's hash, so that a probe rarely reads a string, or 0 in a free slot.
   */
  private byte[] slots = new byte[8 * SLOT_BYTES];

  private int mask = 7;
  private byte[][] pages = new byte[4][];
  private int[] pageEnds = new int[4];
  private int pageCount;
  private long pageBytes;
  private long entriesBytes;
  private int size;

  /** Only keeps the compiler from dropping the reads of {@link #prefetch}. */
  int prefetched;

  /** The string's position, or {@link #ABSENT}. The guess is from {@link #prefetch}. */
  int get(int guess, long hash, byte[] text, int from, int to) {
    int position = guess == ABSENT ? ABSENT : positionIfEqual(guess, text, from, to);
    for (int slot = (int) hash & mask; position == ABSENT && tagAt(slot) != 0; ) {
      if (tagAt(slot) == tagOf(hash)) {
        position = positionIfEqual(referenceAt(slot), text, from, to);
      }
      slot = (slot + 1) & mask;
    }
    return position;
  }

  private int positionIfEqual(int reference, byte[] text, int from, int to) {
    byte[] page = pages[reference >>> PAGE_BITS];
    int at = reference & (PAGE_BYTES - 1);
    return KeyTable.equal(page, at + HEADER_BYTES, endOf(page, at), text, from, to)
        ? (int) INT.get(page, at)
        : ABSENT;
  }

  /**
   * Reads what {@link #get} will for these hashes, in short loops. The processor then waits for
   * many reads at once, where each look-up alone would wait for two in turn.
   */
  void prefetch(long[] hashes, int count, int[] guesses) {
    int entryBytes = (int) (entriesBytes / Math.max(1, size)) + 1;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += tagAt((int) hashes[i] & mask);
    }
    for (int i = 0; i < count; i++) {
      int slot = (int) hashes[i] & mask;
      while (tagAt(slot) != 0 && tagAt(slot) != tagOf(hashes[i])) {
        slot = (slot + 1) & mask;
      }
      guesses[i] = tagAt(slot) == 0 ? ABSENT : referenceAt(slot);
    }
    for (int i = 0; i < count; i++) {
      if (guesses[i] != ABSENT) {
        // An entry often lies across two of the processor's cache lines.
        byte[] page = pages[guesses[i] >>> PAGE_BITS];
        int at = guesses[i] & (PAGE_BYTES - 1);
        sum += page[at] + page[Math.min(at + entryBytes, page.length) - 1];
      }
    }
    prefetched += sum;
  }

  /**
   * Reads the whole cache in order, if so many look-ups would touch much of it anyway. Memory gives
   * it several times as fast that way.
   */
  void warm(int lookUps) {
    if (heapBytes() > Math.min(MOST_WARMED_BYTES, 4L * LINE_BYTES * lookUps)) {
      return;
    }
    touch(slots, slots.length);
    for (int page = 0; page < pageCount; page++) {
      touch(pages[page], pageEnds[page]);
    }
  }

  private void touch(byte[] bytes, int end) {
    int sum = 0;
    for (int at = 0; at < end; at += LINE_BYTES) {
      sum += bytes[at];
    }
    prefetched += sum;
  }

  /** Adds a string that is absent, and returns its reference. */
  int put(long hash, byte[] text, int from, int to, int position) {
    if (size >= mask - mask / 4) {
      grow();
    }
    int length = to - from;
    if (pageCount == 0 || pageEnds[pageCount - 1] + HEADER_BYTES + length > PAGE_BYTES) {
      addPage();
    }
    int at = pageEnds[pageCount - 1];
    byte[] page = lastPage(at + HEADER_BYTES + length);
    INT.set(page, at, position);
    CHAR.set(page, at + Integer.BYTES, (char) length);
    System.arraycopy(text, from, page, at + HEADER_BYTES, length);
    pageEnds[pageCount - 1] = at + HEADER_BYTES + length;
    int reference = ((pageCount - 1) << PAGE_BITS) | at;
    link(hash, reference);
    entriesBytes += HEADER_BYTES + length;
    size++;
    return reference;
  }

  /** A copy of the string that {@link #put} gave this reference. */
  byte[] string(int reference) {
    byte[] page = pages[reference >>> PAGE_BITS];
    int at = reference & (PAGE_BYTES - 1);
    return Arrays.copyOfRange(page, at + HEADER_BYTES, endOf(page, at));
  }

  long heapBytes() {
    return size == 0 ? 0 : pageBytes + slots.length;
  }

  private void addPage() {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
      pageEnds = Arrays.copyOf(pageEnds, 2 * pageCount);
    }
    // The first page starts small, since a task may have thousands of shards.
    pages[pageCount] = new byte[pageCount == 0 ? 0 : PAGE_BYTES];
    pageBytes += pages[pageCount++].length;
  }

  private byte[] lastPage(int neededBytes) {
    byte[] page = pages[pageCount - 1];
    if (page.length < neededBytes) {
      int bytes = Math.min(PAGE_BYTES, 2 * neededBytes);
      pageBytes += bytes - page.length;
      pages[pageCount - 1] = Arrays.copyOf(page, bytes);
    }
    return pages[pageCount - 1];
  }

  private void grow() {
    slots = new byte[2 * slots.length];
    mask = 2 * mask + 1;
    for (int number = 0; number < pageCount; number++) {
      byte[] page = pages[number];
      for (int at = 0; at < pageEnds[number]; at = endOf(page, at)) {
        int from = at + HEADER_BYTES;
        link(KeyTable.hash(page, from, endOf(page, at) - from), (number << PAGE_BITS) | at);
      }
    }
  }

  private void link(long hash, int reference) {
    int slot = (int) hash & mask;
    while (tagAt(slot) != 0) {
      slot = (slot + 1) & mask;
    }
    slots[SLOT_BYTES * slot] = tagOf(hash);
    INT.set(slots, SLOT_BYTES * slot + 1, reference);
  }

  private byte tagAt(int slot) {
    return slots[SLOT_BYTES * slot];
  }

  private int referenceAt(int slot) {
    return (int) INT.get(slots, SLOT_BYTES * slot + 1);
  }

  private static int endOf(byte[] page, int at) {
    return at + HEADER_BYTES + (char) CHAR.get(page, at + Integer.BYTES);
  }

  private static byte tagOf(long hash) {
    return (byte) ((hash >>> 32) | 0x80);
  }
}
