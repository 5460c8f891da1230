package io.headcount.state;

/**
 * Sorts ids in unsigned order, in about linear time: one counting pass spreads them over more
 * buckets than there are ids, crowded buckets are spread again, and an insertion sort finishes.
 */
final class IdSort {
  private static final int FEW = 20;
  private static final int MAX_BUCKET_BITS = 16;

  /** With more ids than buckets, fewer buckets keep the scatter within the processor's cache. */
  private static final int COARSE_BUCKET_BITS = 10;

  private IdSort() {}

  /** Sorts {@code [from, to)}, drops repeats, and returns the end of what is left. */
  static int sortDistinct(long[] ids, int from, int to) {
    if (isAscending(ids, from, to)) {
      return to;
    }
    if (to - from > FEW) {
      spread(ids, from, to, new long[to - from]);
    }
    insertionSort(ids, from, to);
    int end = from + 1;
    long previous = ids[from];
    for (int i = from + 1; i < to; i++) {
      long id = ids[i];
      ids[end] = id;
      end += id != previous ? 1 : 0;
      previous = id;
    }
    return end;
  }

  private static boolean isAscending(long[] ids, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (!SortedIds.less(ids[i - 1], ids[i])) {
        return false;
      }
    }
    return true;
  }

  private static void spread(long[] ids, int from, int to, long[] scratch) {
    long differing = 0;
    long first = ids[from];
    for (int i = from; i < to; i++) {
      differing |= ids[i] ^ first;
    }
    if (differing == 0) {
      return;
    }
    int count = to - from;
    int width = Long.SIZE - Long.numberOfLeadingZeros(differing);
    int wanted = Integer.SIZE - Integer.numberOfLeadingZeros(count + count / 2);
    int bits = Math.min(width, wanted > MAX_BUCKET_BITS ? COARSE_BUCKET_BITS : wanted);
    int shift = width - bits;
    int[] ends = new int[1 << bits];
    int mask = ends.length - 1;
    for (int i = from; i < to; i++) {
      ends[(int) (ids[i] >>> shift) & mask]++;
    }
    int fullest = 0;
    int sum = 0;
    for (int bucket = 0; bucket < ends.length; bucket++) {
      int size = ends[bucket];
      ends[bucket] = sum;
      sum += size;
      fullest = Math.max(fullest, size);
    }
    for (int i = from; i < to; i++) {
      long id = ids[i];
      scratch[ends[(int) (id >>> shift) & mask]++] = id;
    }
    System.arraycopy(scratch, 0, ids, from, count);
    if (fullest > FEW && shift > 0) {
      int start = 0;
      for (int end : ends) {
        if (end - start > FEW) {
          spread(ids, from + start, from + end, scratch);
        }
        start = end;
      }
    }
  }

  private static void insertionSort(long[] ids, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long id = ids[i];
      int at = i;
      while (at > from && SortedIds.less(id, ids[at - 1])) {
        ids[at] = ids[at - 1];
        at--;
      }
      ids[at] = id;
    }
  }
}
