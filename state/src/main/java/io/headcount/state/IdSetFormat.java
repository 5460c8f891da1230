package io.headcount.state;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/**
 * Headcount's own byte format for id sets, in state, on the wire and in the archive.
 *
 * <pre>
 * version  u8     1
 * chunks   bytes  see {@link SetEncoding}; the last one is marked, so the format delimits itself
 * </pre>
 *
 * <p>Buffers are read and written at their position, which ends just after the set. Their byte
 * order does not matter and is left as it was. Bytes that cannot be a set throw {@link
 * IOException}. There is no checksum.
 */
public final class IdSetFormat {
  private static final byte VERSION = 1;
  private static final int FIXED_BYTES = 1 + SetBytes.MAX_INT_VARINT;

  private IdSetFormat() {}

  /** An upper bound on what {@link #write(IdSet, ByteBuffer)} writes. */
  public static int maxBytes(IdSet set) {
    set.settle();
    RoaringBlocks blocks = set.blocks;
    long bytes = FIXED_BYTES + (long) Long.BYTES * set.length;
    for (int i = 0; blocks != null && i < blocks.count(); i++) {
      bytes += SetEncoding.MAX_BLOCK_OVERHEAD + Containers.storedBytes(blocks.container(i));
    }
    return Math.toIntExact(bytes);
  }

  /** An upper bound on what {@link #write(long[], int, int, ByteBuffer)} writes for so many ids. */
  public static int maxBytes(int count) {
    return Math.toIntExact(FIXED_BYTES + (long) SetEncoding.MAX_BYTES_PER_ID * count);
  }

  /** Writes the set. The buffer needs {@link #maxBytes(IdSet)} of room. */
  public static void write(IdSet set, ByteBuffer out) {
    ByteOrder order = out.order();
    try {
      SetEncoding.write(set, out.order(ByteOrder.LITTLE_ENDIAN).put(VERSION));
    } finally {
      out.order(order);
    }
  }

  /**
   * Writes the set of {@code ids[from, to)}, which may be unsorted and hold repeats, and may be
   * reordered. It neither sorts nor allocates, so a repeat takes room again: two bytes where ids
   * share their blocks. The buffer needs {@link #maxBytes(int)} of room.
   */
  public static void write(long[] ids, int from, int to, ByteBuffer out) {
    ByteOrder order = out.order();
    try {
      SetEncoding.writeUnsorted(
          ids, from, to, true, out.order(ByteOrder.LITTLE_ENDIAN).put(VERSION));
    } finally {
      out.order(order);
    }
  }

  /** The set's bytes, in an array of their exact length. */
  public static byte[] toBytes(IdSet set) {
    ByteBuffer out = ByteBuffer.allocate(maxBytes(set));
    write(set, out);
    return Arrays.copyOf(out.array(), out.position());
  }

  /** Reads one set. */
  public static IdSet read(ByteBuffer in) throws IOException {
    IdSet set = new IdSet();
    addTo(set, in);
    set.settle();
    return set;
  }

  /** Reads a set that fills the array. */
  public static IdSet fromBytes(byte[] bytes) throws IOException {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    IdSet set = read(in);
    SetBytes.requireEnd(in);
    return set;
  }

  /**
   * Adds a serialized set to {@code target} without building it. After an exception, {@code target}
   * may hold some of its ids.
   */
  public static void addTo(IdSet target, ByteBuffer in) throws IOException {
    checkVersion(in);
    ByteOrder order = in.order();
    try {
      SetEncoding.addTo(target, in.order(ByteOrder.LITTLE_ENDIAN));
    } finally {
      in.order(order);
      target.chooseForm();
    }
  }

  /**
   * Reads the ids of one set that are among the given ones, for little more than skipping it costs.
   *
   * @param isAmong a test that is true of just those ids, and quicker than the set's own
   */
  public static IdSet readAmong(ByteBuffer in, IdSet among, LongPredicate isAmong)
      throws IOException {
    IdSet found = new IdSet();
    LongConsumer keep =
        id -> {
          if (isAmong.test(id)) {
            found.add(id);
          }
        };
    return tryForEach(in, Integer.MAX_VALUE, keep) ? found : IdSet.intersection(read(in), among);
  }

  /**
   * Gives the action the ids of one set as they were written, in any order and with repeats, if
   * they are a plain list of {@code most} or fewer. Otherwise it returns false and leaves the
   * position, and the action may have been given some of them.
   */
  public static boolean tryForEach(ByteBuffer in, int most, LongConsumer action)
      throws IOException {
    int start = in.position();
    checkVersion(in);
    ByteOrder order = in.order();
    try {
      if (SetEncoding.tryForEach(in.order(ByteOrder.LITTLE_ENDIAN), most, action)) {
        return true;
      }
      in.position(start);
      return false;
    } finally {
      in.order(order);
    }
  }

  /** Moves past one set without decoding its ids. */
  public static void skip(ByteBuffer in) throws IOException {
    checkVersion(in);
    ByteOrder order = in.order();
    try {
      SetEncoding.skip(in.order(ByteOrder.LITTLE_ENDIAN));
    } finally {
      in.order(order);
    }
  }

  /** The union of serialized sets, one to a buffer. */
  public static IdSet unionOf(Iterable<ByteBuffer> sets) throws IOException {
    IdSet result = new IdSet();
    for (ByteBuffer in : sets) {
      addTo(result, in);
    }
    return result;
  }

  private static void checkVersion(ByteBuffer in) throws IOException {
    SetBytes.require(in, 1, 1);
    byte version = in.get();
    if (version != VERSION) {
      throw new IOException(
          "the id set has format version %d, but this release reads only version %d"
              .formatted(version & 0xFF, VERSION));
    }
  }
}
