package io.headcount.internal.dictionary;

import it.unimi.dsi.fastutil.HashCommon;

/**
 * Tells most absent strings from present ones by their hashes. All of a string's bits are in one
 * word, so a test is one cache miss. Its size is fixed: more strings only make it err more often.
 */
final class BloomFilter {
  private static final int BITS_PER_STRING = 4;

  private final long[] words;

  BloomFilter(long bytes) {
    words = new long[(int) Math.max(1, Math.min(bytes / Long.BYTES, 1 << 27))];
  }

  void add(long hash) {
    words[wordOf(hash)] |= bitsOf(hash);
  }

  boolean mayContain(long hash) {
    long bits = bitsOf(hash);
    return (words[wordOf(hash)] & bits) == bits;
  }

  long heapBytes() {
    return (long) words.length * Long.BYTES;
  }

  private int wordOf(long hash) {
    return (int) (((hash & 0xFFFF_FFFFL) * words.length) >>> 32);
  }

  private static long bitsOf(long hash) {
    long mixed = HashCommon.murmurHash3(hash);
    long bits = 0;
    for (int i = 0; i < BITS_PER_STRING; i++) {
      bits |= 1L << ((mixed >>> (6 * i)) & 63);
    }
    return bits;
  }
}
