package io.headcount.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * String ids with consecutive integers: one immutable step in the growth of a shard's dictionary. A
 * block takes at most 256 KB.
 *
 * <pre>
 * version  u8    1
 * shards   i32   the job's number of shards
 * shard    i32
 * number   i32   from 0 in each shard
 * lineage  i64   a checksum of this block's strings and the lineage of the block before it
 * firstId  i64
 * size     i32
 * ends     i32 for each string: where it ends in text
 * text     the strings in UTF-8
 * </pre>
 */
public final class DictionaryBlock {
  private static final byte VERSION = 1;
  private static final int SHARDS = 1;
  private static final int SHARD = 5;
  private static final int NUMBER = 9;
  private static final int LINEAGE = 13;
  private static final int FIRST_ID = 21;
  private static final int SIZE = 29;
  private static final int ENDS = 33;

  private final ByteBuffer bytes;

  private DictionaryBlock(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  /** Rebuilds a block from a store that keeps its parts. The strings are in UTF-8. */
  public static DictionaryBlock of(
      int shards, int shard, int number, long lineage, long firstId, List<byte[]> strings) {
    int textBytes = 0;
    for (byte[] string : strings) {
      textBytes += string.length;
    }
    ByteBuffer out = ByteBuffer.allocate(ENDS + Integer.BYTES * strings.size() + textBytes);
    out.put(VERSION).putInt(shards).putInt(shard).putInt(number);
    out.putLong(lineage).putLong(firstId).putInt(strings.size());
    int end = 0;
    for (byte[] string : strings) {
      end += string.length;
      out.putInt(end);
    }
    strings.forEach(out::put);
    return new DictionaryBlock(out);
  }

  /** Reads what {@link #toBytes} gave, and keeps the array. */
  public static DictionaryBlock fromBytes(byte[] stored) throws IOException {
    if (stored.length < ENDS || stored[0] != VERSION) {
      throw new IOException("not a dictionary block of version " + VERSION);
    }
    var block = new DictionaryBlock(ByteBuffer.wrap(stored));
    int size = block.size();
    boolean sound =
        size > 0
            && size <= (stored.length - ENDS) / Integer.BYTES
            && block.shard() >= 0
            && block.shard() < block.shards()
            && block.number() >= 0;
    for (int i = 0; sound && i < size; i++) {
      sound = block.start(i) <= block.start(i + 1);
    }
    if (!sound || block.start(size) != stored.length) {
      throw new IOException("a dictionary block is damaged");
    }
    return block;
  }

  /** Whether a reader that has the blocks before {@code from[s]} of each shard s needs this one. */
  public static boolean isWanted(int[] from, int shards, int shard, int number) {
    return shards != from.length || number >= from[shard];
  }

  /** The block's own array. Do not change it. */
  public byte[] toBytes() {
    return bytes.array();
  }

  public int shards() {
    return bytes.getInt(SHARDS);
  }

  public int shard() {
    return bytes.getInt(SHARD);
  }

  public int number() {
    return bytes.getInt(NUMBER);
  }

  /** Equal in two blocks only if their shards' dictionaries are equal up to their ends. */
  public long lineage() {
    return bytes.getLong(LINEAGE);
  }

  /** The lineage that these strings have after a block with lineage {@code parent}. */
  public long lineageAfter(long parent) {
    byte[] seed = ByteBuffer.allocate(Long.BYTES).putLong(parent).array();
    var high = new CRC32C();
    var low = new CRC32();
    high.update(seed);
    low.update(seed);
    high.update(bytes.array(), FIRST_ID, bytes.capacity() - FIRST_ID);
    low.update(bytes.array(), FIRST_ID, bytes.capacity() - FIRST_ID);
    return (high.getValue() << 32) | low.getValue();
  }

  /** A copy whose lineage follows {@code parent}. */
  public DictionaryBlock after(long parent) {
    return new DictionaryBlock(
        ByteBuffer.wrap(bytes.array().clone()).putLong(LINEAGE, lineageAfter(parent)));
  }

  /** The integer of the first string; string i has {@code firstId() + i}. */
  public long firstId() {
    return bytes.getLong(FIRST_ID);
  }

  public int size() {
    return bytes.getInt(SIZE);
  }

  public String string(int index) {
    return new String(utf8(index), UTF_8);
  }

  /** A copy of a string's bytes. */
  public byte[] utf8(int index) {
    return Arrays.copyOfRange(bytes.array(), start(index), start(index + 1));
  }

  private int start(int index) {
    int text = ENDS + Integer.BYTES * size();
    return index == 0 ? text : text + bytes.getInt(ENDS + Integer.BYTES * (index - 1));
  }
}
