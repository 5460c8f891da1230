package io.headcount.internal.merge;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.Chunk;
import io.headcount.internal.wire.KeyTable;
import io.headcount.internal.wire.Tally;
import io.headcount.internal.wire.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Adds up what shards have counted for one window of a metric. A group's count is the base, which
 * all groups share, plus its own excess.
 *
 * <pre>
 * partial   u8      1 if the window reaches back before the metric was added
 * base      varint  for each count
 * for each group:
 *   key     varint length, then a GroupKey
 *   active  u8      1 if an event gives the group a row
 *   tally   Tally, if active
 *   excess  signed varint for each count
 * </pre>
 */
public final class Sums {
  final KeyTable keys = new KeyTable();
  private final int width;
  private final long[] base;
  private long[] excess;
  private @Nullable Tally[] tallies = new Tally[4];
  private long tallyBytes;
  private boolean partial;

  Sums(Plan plan, boolean partial) {
    this.width = plan.metric().overlap() == null ? plan.program().counts() : 1;
    this.base = new long[width];
    this.excess = new long[tallies.length * width];
    this.partial = partial;
  }

  public void addBase(long[] counts) {
    for (int i = 0; i < width; i++) {
      base[i] += counts[i];
    }
  }

  /**
   * Adds to a group.
   *
   * @param tally null unless an event gives the group a row
   */
  public void add(
      byte[] key, int keyOffset, int keyLength, @Nullable Tally tally, long[] counts, int offset) {
    int group = keys.intern(key, keyOffset, keyLength);
    if (group == tallies.length) {
      tallies = Arrays.copyOf(tallies, group * 2);
      excess = Arrays.copyOf(excess, group * 2 * width);
    }
    if (tally != null) {
      tallyBytes += tallies[group] == null ? tally.heapBytes() : 0;
      tallies[group] = Tally.merged(tallies[group], tally);
    }
    for (int i = 0; i < width; i++) {
      excess[group * width + i] += counts[offset + i];
    }
  }

  boolean isPartial() {
    return partial;
  }

  boolean hasBase() {
    return Arrays.stream(base).anyMatch(count -> count != 0);
  }

  @Nullable Tally tally(int group) {
    return tallies[group];
  }

  long count(int group, int count) {
    return base[count] + excess[group * width + count];
  }

  long heapBytes() {
    return keys.heapBytes() + 8L * excess.length + 4L * tallies.length + tallyBytes;
  }

  /** Begins a chunk. Each bucket must be given the base exactly once. */
  void writeHead(boolean withBase, ByteWriter out) {
    out.varint(partial ? 1 : 0);
    for (long count : base) {
      out.varint(withBase ? count : 0);
    }
  }

  void writeGroup(int group, ByteWriter out) {
    Tally tally = tallies[group];
    out.sized(keys.array(), keys.offset(group), keys.length(group)).varint(tally == null ? 0 : 1);
    if (tally != null) {
      tally.write(out);
    }
    for (int i = 0; i < width; i++) {
      out.signed(excess[group * width + i]);
    }
  }

  void read(Chunk chunk) {
    ByteBuffer in = chunk.buffer();
    partial |= in.get() != 0;
    for (int i = 0; i < width; i++) {
      base[i] += Varints.read(in);
    }
    long[] counts = new long[width];
    while (in.hasRemaining()) {
      int keyOffset = Varints.skipSized(in);
      int keyLength = in.position() - keyOffset;
      Tally tally = in.get() == 0 ? null : Tally.read(in);
      for (int i = 0; i < width; i++) {
        counts[i] = Varints.readSigned(in);
      }
      add(in.array(), keyOffset, keyLength, tally, counts, 0);
    }
  }
}
