package io.headcount.state;

/** Algebra on arrays of distinct ids in unsigned order. */
final class SortedIds {
  /** From this ratio of sizes on, searching the larger side beats walking it. */
  private static final int SEARCH_RATIO = 6;

  private SortedIds() {}

  static boolean less(long a, long b) {
    return a + Long.MIN_VALUE < b + Long.MIN_VALUE;
  }

  /** The first index in {@code [from, to)} whose id is not below {@code id}, or {@code to}. */
  static int lowerBound(long[] ids, int from, int to, long id) {
    int base = from;
    int span = to - from;
    while (span > 1) {
      int half = span >>> 1;
      base = less(ids[base + half - 1], id) ? base + half : base;
      span -= half;
    }
    return span == 1 && less(ids[base], id) ? base + 1 : base;
  }

  /** As {@link #lowerBound}, for an id that is expected about {@code stride} places on. */
  static int gallop(long[] ids, int from, int to, long id, int stride) {
    int start = from;
    long step = 2L * stride;
    while (step < to - start && less(ids[start + (int) step - 1], id)) {
      start += (int) step;
      step *= 2;
    }
    return lowerBound(ids, start, (int) Math.min(to, start + step), id);
  }

  /** The end of the ids that share a block with {@code ids[from]}. */
  static int blockEnd(long[] ids, int from, int to) {
    long key = Blocks.keyOf(ids[from]);
    if (Blocks.keyOf(ids[to - 1]) == key) {
      return to;
    }
    int end = from + 1;
    while (Blocks.keyOf(ids[end]) == key) {
      end++;
    }
    return end;
  }

  /** Counts the blocks that the ids touch, and gives up at {@code limit}. */
  static int countBlocks(long[] ids, int count, int limit) {
    int blocks = 0;
    for (int i = 0; i < count && blocks < limit; i = blockEnd(ids, i, count)) {
      blocks++;
    }
    return blocks;
  }

  /**
   * Writes {@code left[from, to) op right[0, rightCount)} to the start of {@code out}, and returns
   * its size. {@code out} may be {@code left}, if {@code from} leaves room for what {@code right}
   * can add.
   */
  static int combine(
      Op op, long[] left, int from, int to, long[] right, int rightCount, long[] out) {
    int leftCount = to - from;
    if (rightCount <= leftCount / SEARCH_RATIO) {
      return search(
          left, from, to, op.keepsLeft, right, 0, rightCount, op.keepsRight, op.keepsBoth, out);
    }
    if (leftCount <= rightCount / SEARCH_RATIO) {
      return search(
          right, 0, rightCount, op.keepsRight, left, from, to, op.keepsLeft, op.keepsBoth, out);
    }
    return walk(op, left, from, to, right, rightCount, out);
  }

  static int intersectionSize(long[] small, int smallCount, long[] large, int largeCount) {
    if (smallCount > largeCount) {
      return intersectionSize(large, largeCount, small, smallCount);
    }
    int common = 0;
    int j = 0;
    if (smallCount <= largeCount / SEARCH_RATIO) {
      for (int i = 0; i < smallCount; i++) {
        j = gallop(large, j, largeCount, small[i], largeCount / smallCount);
        common += j < largeCount && large[j] == small[i] ? 1 : 0;
      }
      return common;
    }
    int i = 0;
    while (i < smallCount && j < largeCount) {
      long a = small[i];
      long b = large[j];
      common += a == b ? 1 : 0;
      i += less(b, a) ? 0 : 1;
      j += less(a, b) ? 0 : 1;
    }
    return common;
  }

  /** A merge whose steps are arithmetic, since a branch on random ids is mispredicted. */
  private static int walk(
      Op op, long[] left, int from, int to, long[] right, int rightCount, long[] out) {
    int keep = (op.keepsBoth ? 1 : 0) | (op.keepsLeft ? 2 : 0) | (op.keepsRight ? 4 : 0);
    long takeRight = op.keepsRight ? -1 : 0;
    int i = from;
    int j = 0;
    int size = 0;
    while (i < to && j < rightCount) {
      long a = left[i];
      long b = right[j];
      int onlyLeft = less(a, b) ? 1 : 0;
      int onlyRight = less(b, a) ? 1 : 0;
      out[size] = a ^ ((a ^ b) & takeRight & -onlyRight);
      size += (keep >>> (onlyLeft + 2 * onlyRight)) & 1;
      i += 1 - onlyRight;
      j += 1 - onlyLeft;
    }
    if (op.keepsLeft) {
      size = move(left, i, to, out, size);
    }
    return op.keepsRight ? move(right, j, rightCount, out, size) : size;
  }

  private static int search(
      long[] large,
      int largeFrom,
      int largeTo,
      boolean keepsLarge,
      long[] small,
      int smallFrom,
      int smallTo,
      boolean keepsSmall,
      boolean keepsBoth,
      long[] out) {
    int stride = (largeTo - largeFrom) / Math.max(1, smallTo - smallFrom);
    int size = 0;
    int next = largeFrom;
    for (int i = smallFrom; i < smallTo; i++) {
      long id = small[i];
      int at = gallop(large, next, largeTo, id, stride);
      boolean found = at < largeTo && large[at] == id;
      if (keepsLarge) {
        size = move(large, next, at, out, size);
      }
      next = found ? at + 1 : at;
      if (found ? keepsBoth : keepsSmall) {
        out[size++] = id;
      }
    }
    return keepsLarge ? move(large, next, largeTo, out, size) : size;
  }

  private static int move(long[] source, int from, int to, long[] out, int at) {
    if (source != out || from != at) {
      System.arraycopy(source, from, out, at, to - from);
    }
    return at + to - from;
  }
}
