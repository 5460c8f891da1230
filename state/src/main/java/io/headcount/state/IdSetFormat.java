package io.headcount.state;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Iterator;

/**
 * Headcount's own byte format for id sets, in state, on the wire and in the archive.
 *
 * <pre>
 * version  u8     1
 * chunks   bytes  see {@link Chunks}; the last one is marked, so the format delimits itself
 * </pre>
 *
 * <p>Buffers are read and written at their position, which ends just after the set. Their byte
 * order does not matter and is left as it was. Bytes that cannot be a set throw {@link
 * IOException}. There is no checksum.
 */
public final class IdSetFormat {
  private static final byte VERSION = 1;
  private static final int FIXED_BYTES = 1 + Bytes.MAX_INT_VARINT;

  private IdSetFormat() {}

  /** An upper bound on what {@link #write(IdSet, ByteBuffer)} writes. */
  public static int maxBytes(IdSet set) {
    set.settle();
    Blocks blocks = set.blocks;
    long bytes = FIXED_BYTES + (long) Long.BYTES * set.length;
    for (int i = 0; blocks != null && i < blocks.count(); i++) {
      bytes += Chunks.MAX_BLOCK_OVERHEAD + Containers.storedBytes(blocks.container(i));
    }
    return Math.toIntExact(bytes);
  }

  /** An upper bound on what {@link #write(long[], int, int, ByteBuffer)} writes for so many ids. */
  public static int maxBytes(int count) {
    return Math.toIntExact(FIXED_BYTES + (long) Chunks.MAX_BYTES_PER_ID * count);
  }

  /** Writes the set. The buffer needs {@link #maxBytes(IdSet)} of room. */
  public static void write(IdSet set, ByteBuffer out) {
    ByteOrder order = out.order();
    try {
      Chunks.write(set, out.order(ByteOrder.LITTLE_ENDIAN).put(VERSION));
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
      Chunks.writeUnsorted(ids, from, to, true, out.order(ByteOrder.LITTLE_ENDIAN).put(VERSION));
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
    Bytes.requireEnd(in);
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
      Chunks.addTo(target, in.order(ByteOrder.LITTLE_ENDIAN));
    } finally {
      in.order(order);
      target.chooseForm();
    }
  }

  /** Moves past one set without decoding its ids. */
  public static void skip(ByteBuffer in) throws IOException {
    checkVersion(in);
    ByteOrder order = in.order();
    try {
      Chunks.skip(in.order(ByteOrder.LITTLE_ENDIAN));
    } finally {
      in.order(order);
    }
  }

  /** Keeps in {@code target} only the ids of a serialized set. */
  public static void retainIn(IdSet target, ByteBuffer in) throws IOException {
    int start = in.position();
    checkVersion(in);
    ByteOrder order = in.order();
    try {
      if (!Chunks.tryRetain(target, in.order(ByteOrder.LITTLE_ENDIAN))) {
        target.retainAll(read(in.position(start)));
      }
    } finally {
      in.order(order);
    }
  }

  /** Removes a serialized set from {@code target}. */
  public static void removeFrom(IdSet target, ByteBuffer in) throws IOException {
    target.removeAll(read(in));
  }

  /** Makes {@code target} its symmetric difference with a serialized set. */
  public static void toggleIn(IdSet target, ByteBuffer in) throws IOException {
    target.toggleAll(read(in));
  }

  /** The size of {@code set}'s intersection with a serialized set. */
  public static long intersectionSize(IdSet set, ByteBuffer in) throws IOException {
    return set.intersectionSize(read(in));
  }

  /** The size of {@code set}'s union with a serialized set. */
  public static long unionSize(IdSet set, ByteBuffer in) throws IOException {
    return set.unionSize(read(in));
  }

  /** The size of {@code set} less a serialized set. */
  public static long differenceSize(IdSet set, ByteBuffer in) throws IOException {
    return set.differenceSize(read(in));
  }

  /** The size of {@code set}'s symmetric difference with a serialized set. */
  public static long xorSize(IdSet set, ByteBuffer in) throws IOException {
    return set.xorSize(read(in));
  }

  /** The union of serialized sets, one to a buffer. */
  public static IdSet unionOf(Iterable<ByteBuffer> sets) throws IOException {
    IdSet result = new IdSet();
    for (ByteBuffer in : sets) {
      addTo(result, in);
    }
    return result;
  }

  /**
   * The intersection of serialized sets, one to a buffer; empty for no sets. Once nothing is left,
   * the remaining buffers are not read.
   */
  public static IdSet intersectionOf(Iterable<ByteBuffer> sets) throws IOException {
    Iterator<ByteBuffer> rest = sets.iterator();
    IdSet result = rest.hasNext() ? read(rest.next()) : new IdSet();
    while (!result.isEmpty() && rest.hasNext()) {
      retainIn(result, rest.next());
    }
    return result;
  }

  private static void checkVersion(ByteBuffer in) throws IOException {
    Bytes.require(in, 1, 1);
    byte version = in.get();
    if (version != VERSION) {
      throw new IOException(
          "the id set has format version %d, but this release reads only version %d"
              .formatted(version & 0xFF, VERSION));
    }
  }
}
