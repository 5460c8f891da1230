package io.headcount.state;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.LongConsumer;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.RunContainer;

/**
 * The body of {@link IdSetFormat}: one or more chunks, whose union is the set. Numbers are
 * little-endian, and so must the buffers be.
 *
 * <pre>
 * head  varint  count * 16 + kind * 2 + (1 on the last chunk)
 * key   varint  id / 65536; for kinds 2 to 4 only
 * body          0 longs   count x u64
 *               1 ints    count x u32
 *               2 lows    count x u16, the ids' low 16 bits
 *               3 bitset  1024 x u64, of which count bits are set
 *               4 runs    u16 n, then n x (u16 start, u16 length - 1), of count ids in all
 * </pre>
 *
 * <p>Kinds 0 to 2 may be in any order and hold repeats. So a batch is written without sorting, and
 * only its length needs checking when it is read.
 */
final class SetEncoding {
  /** A block of one id takes a head, the longest key and the low bits. */
  static final int MAX_BYTES_PER_ID = 10;

  /** The longest key, and the head of a full block. */
  static final int MAX_BLOCK_OVERHEAD = 10;

  private static final int LONGS = 0;
  private static final int INTS = 1;
  private static final int LOWS = 2;
  private static final int BITSET = 3;
  private static final int RUNS = 4;
  private static final int RUN_BYTES = 2 * Character.BYTES;

  private SetEncoding() {}

  static void write(IdSet set, ByteBuffer out) {
    set.settle();
    RoaringBlocks blocks = set.blocks;
    if (blocks == null) {
      writeSorted(set.ids, set.length, out);
      return;
    }
    for (int i = 0; i < blocks.count(); i++) {
      Container container = Containers.smallest(blocks.container(i));
      int kind =
          container instanceof RunContainer
              ? RUNS
              : container instanceof BitmapContainer ? BITSET : LOWS;
      putHead(out, container.getCardinality(), kind, i == blocks.count() - 1);
      SetBytes.putVarint(out, blocks.key(i));
      container.writeArray(out);
    }
  }

  /** Splits the ids on their highest differing bit until each part is one block or is sparse. */
  static void writeUnsorted(long[] ids, int from, int to, boolean last, ByteBuffer out) {
    long differing = 0;
    for (int i = from; i < to; i++) {
      differing |= ids[i] ^ ids[from];
    }
    if (from < to && RoaringBlocks.keyOf(differing) == 0) {
      writeLows(ids, from, to, last, out);
    } else if (from == to || looksSparse(ids, from, to)) {
      writePlain(
          ids, from, to, from == to || (ids[from] | differing) >>> Integer.SIZE == 0, last, out);
    } else {
      int split = partition(ids, from, to, Long.SIZE - 1 - Long.numberOfLeadingZeros(differing));
      writeUnsorted(ids, from, split, false, out);
      writeUnsorted(ids, split, to, last, out);
    }
  }

  static void addTo(IdSet target, ByteBuffer in) throws IOException {
    long head;
    do {
      head = SetBytes.getVarint(in);
      long count = head >>> 4;
      int kind = (int) (head >>> 1) & 7;
      switch (kind) {
        case LONGS -> addLongs(target, in, SetBytes.require(in, count, Long.BYTES));
        case INTS -> addInts(target, in, SetBytes.require(in, count, Integer.BYTES));
        case LOWS -> target.addLows(getKey(in), in, SetBytes.require(in, count, Character.BYTES));
        case BITSET -> target.addBlock(getKey(in), checked(getBitset(in), count));
        case RUNS -> target.addBlock(getKey(in), checked(getRuns(in), count));
        default -> throw unknown(kind);
      }
    } while ((head & 1) == 0);
  }

  /**
   * Gives the action each id, while the body is lists of so many ids in all. Otherwise it returns
   * false, and has read only some of the body.
   */
  static boolean tryForEach(ByteBuffer in, long most, LongConsumer action) throws IOException {
    long left = most;
    long head;
    do {
      head = SetBytes.getVarint(in);
      int kind = (int) (head >>> 1) & 7;
      left -= head >>> 4;
      if (kind > LOWS || left < 0) {
        return false;
      }
      long base = kind == LOWS ? getKey(in) << RoaringBlocks.LOW_BITS : 0;
      int width = Long.BYTES >> kind;
      int next = in.position();
      SetBytes.skip(in, head >>> 4, width);
      for (int end = in.position(); next < end; next += width) {
        action.accept(
            kind == LOWS
                ? base | in.getChar(next)
                : kind == INTS ? Integer.toUnsignedLong(in.getInt(next)) : in.getLong(next));
      }
    } while ((head & 1) == 0);
    return true;
  }

  static void skip(ByteBuffer in) throws IOException {
    long head;
    do {
      head = SetBytes.getVarint(in);
      int kind = (int) (head >>> 1) & 7;
      if (kind >= LOWS) {
        getKey(in);
      }
      switch (kind) {
        case LONGS -> SetBytes.skip(in, head >>> 4, Long.BYTES);
        case INTS -> SetBytes.skip(in, head >>> 4, Integer.BYTES);
        case LOWS -> SetBytes.skip(in, head >>> 4, Character.BYTES);
        case BITSET -> SetBytes.skip(in, Containers.BITSET_WORDS, Long.BYTES);
        case RUNS -> SetBytes.skip(in, getRunCount(in), RUN_BYTES);
        default -> throw unknown(kind);
      }
    } while ((head & 1) == 0);
  }

  private static IOException unknown(int kind) {
    return new IOException("the id set holds a chunk of unknown kind " + kind);
  }

  private static void writeSorted(long[] ids, int count, ByteBuffer out) {
    long highest = count == 0 ? 0 : ids[count - 1];
    boolean narrow = highest >>> Integer.SIZE == 0;
    long saved = (long) count * ((narrow ? Integer.BYTES : Long.BYTES) - Character.BYTES);
    int mostBlocks =
        (int) Math.min(count, saved / (2 + SetBytes.varintBytes(RoaringBlocks.keyOf(highest))));
    if (count == 0 || SortedIds.countBlocks(ids, count, mostBlocks + 1) > mostBlocks) {
      writePlain(ids, 0, count, narrow, true, out);
      return;
    }
    for (int from = 0, to; from < count; from = to) {
      to = SortedIds.blockEnd(ids, from, count);
      writeLows(ids, from, to, to == count, out);
    }
  }

  /** Whether the first and the last id have their blocks almost to themselves. */
  private static boolean looksSparse(long[] ids, int from, int to) {
    long first = RoaringBlocks.keyOf(ids[from]);
    long last = RoaringBlocks.keyOf(ids[to - 1]);
    int neighbours = 0;
    for (int i = from + 1; i < to - 1 && neighbours < 3; i++) {
      long key = RoaringBlocks.keyOf(ids[i]);
      neighbours += key == first || key == last ? 1 : 0;
    }
    return neighbours < 3;
  }

  /** Moves the ids whose bit is clear to the front, without a branch, and returns their end. */
  private static int partition(long[] ids, int from, int to, int bit) {
    int split = from;
    for (int i = from; i < to; i++) {
      long id = ids[i];
      ids[i] = ids[split];
      ids[split] = id;
      split += (int) (~id >>> bit) & 1;
    }
    return split;
  }

  private static void writeLows(long[] ids, int from, int to, boolean last, ByteBuffer out) {
    putHead(out, to - from, LOWS, last);
    SetBytes.putVarint(out, RoaringBlocks.keyOf(ids[from]));
    int i = from;
    // Four at a time, since each call to the buffer has its checks.
    for (; i + 4 <= to; i += 4) {
      out.putLong(
          (ids[i] & 0xFFFF)
              | (ids[i + 1] & 0xFFFF) << 16
              | (ids[i + 2] & 0xFFFF) << 32
              | ids[i + 3] << 48);
    }
    for (; i < to; i++) {
      out.putChar((char) ids[i]);
    }
  }

  private static void writePlain(
      long[] ids, int from, int to, boolean narrow, boolean last, ByteBuffer out) {
    putHead(out, to - from, narrow ? INTS : LONGS, last);
    for (int i = from; i < to; i++) {
      if (narrow) {
        out.putInt((int) ids[i]);
      } else {
        out.putLong(ids[i]);
      }
    }
  }

  private static void putHead(ByteBuffer out, long count, int kind, boolean last) {
    SetBytes.putVarint(out, count << 4 | kind << 1 | (last ? 1 : 0));
  }

  private static long getKey(ByteBuffer in) throws IOException {
    long key = SetBytes.getVarint(in);
    if (key > RoaringBlocks.MAX_KEY) {
      throw new IOException("the id set holds a block key of more than 48 bits");
    }
    return key;
  }

  private static void addLongs(IdSet target, ByteBuffer in, int count) {
    target.reserve(count);
    for (int i = 0; i < count; i++) {
      target.ids[target.length + i] = in.getLong();
    }
    target.length += count;
  }

  private static void addInts(IdSet target, ByteBuffer in, int count) {
    if (target.blocks == null) {
      target.reserve(count);
    }
    for (int i = 0; i < count; i++) {
      target.add(Integer.toUnsignedLong(in.getInt()));
    }
  }

  private static Container getBitset(ByteBuffer in) throws IOException {
    long[] words = new long[SetBytes.require(in, Containers.BITSET_WORDS, Long.BYTES)];
    in.asLongBuffer().get(words);
    in.position(in.position() + Containers.BITSET_BYTES);
    int size = 0;
    for (long word : words) {
      size += Long.bitCount(word);
    }
    return new BitmapContainer(words, size);
  }

  private static int getRunCount(ByteBuffer in) throws IOException {
    SetBytes.require(in, 1, Character.BYTES);
    return in.getChar();
  }

  private static Container getRuns(ByteBuffer in) throws IOException {
    int runs = SetBytes.require(in, getRunCount(in), RUN_BYTES);
    char[] bounds = new char[2 * runs];
    in.asCharBuffer().get(bounds);
    in.position(in.position() + Character.BYTES * bounds.length);
    Container container = new RunContainer(bounds, runs);
    if (!container.validate()) {
      throw new IOException("the id set holds runs that overlap or are out of order");
    }
    return container;
  }

  private static Container checked(Container container, long count) throws IOException {
    if (count == 0 || container.getCardinality() != count) {
      throw new IOException(
          "a block of the id set holds %d ids where its head says %d"
              .formatted(container.getCardinality(), count));
    }
    return container;
  }
}
