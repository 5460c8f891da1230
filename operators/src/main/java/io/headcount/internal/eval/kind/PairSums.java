package io.headcount.internal.eval.kind;

import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.EntryReader;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.codec.IdCells;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.eval.sets.GroupSets;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Node;
import io.headcount.internal.store.Log;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * Counts one window of many groups in several shards at once, where {@link MetricKind#countsPairs}.
 *
 * <p>Shards share no id, so any whole shards may be counted as one. Their entries are dealt by the
 * hash of their key into parts that fit the processor's cache. Each part then counts its distinct
 * pairs of a group and an id, and builds a set only for a group that has an entry of many ids.
 */
public final class PairSums {
  private static final int PART_BITS = 8;
  private static final int FEW_IDS = 8;

  private final MetricPlan plan;
  private final int sets;

  /** By count, the stored set whose size it is. */
  private final int[] counted;

  private final ByteWriter[] waiting = Shares.writers(1 << PART_BITS);
  private final Sums[] sums = new Sums[waiting.length];
  private long waitingBytes;

  /** Of the part at hand. A cell is a group's stored set. */
  private final IdCells pairs = new IdCells();

  private int cell;

  public PairSums(MetricPlan plan) {
    this.plan = plan;
    this.sets = plan.sets().size();
    this.counted = new int[plan.program().counts()];
    Arrays.setAll(
        counted,
        count -> ((Node.Stored) plan.program().nodes().get(plan.program().counted(count))).set());
    Arrays.setAll(sums, part -> new Sums(plan));
  }

  /**
   * The size of the entries that have yet to be counted. They take up to twice that of the heap.
   */
  public long waitingBytes() {
    return waitingBytes;
  }

  /** Takes all that a shard has in the window. */
  public void add(Log shard) throws IOException {
    waitingBytes += shard.bytes();
    shard.read(chunk -> deal(new EntryReader(chunk.buffer())));
  }

  /** Counts what waits, and hands on sums until those that it keeps fit the given heap. */
  public void count(long keptBytes, CountSink out) throws IOException {
    for (int part = 0; part < sums.length; part++) {
      count(waiting[part], sums[part]);
      waiting[part] = new ByteWriter();
      if (sums[part].heapBytes() > keptBytes / sums.length) {
        sums[part].writeTo(out);
        sums[part] = new Sums(plan);
      }
    }
    waitingBytes = 0;
  }

  private void count(ByteWriter entries, Sums into) throws IOException {
    GroupSets large = new GroupSets(0);
    pairs.clear();
    read(new EntryReader(ByteBuffer.wrap(entries.array(), 0, entries.size())), into, large);
    for (int pair = 0; pair < pairs.size(); pair++) {
      if (large.get(pairs.group(pair)).isEmpty()) {
        add(pairs.group(pair), 1, into);
      } else {
        large.edit(pairs.group(pair)).add(pairs.id(pair));
      }
    }
    for (int at = 0; at < large.limit(); at++) {
      if (!large.get(at).isEmpty()) {
        add(at, large.get(at).size(), into);
      }
    }
  }

  private void deal(EntryReader entry) throws IOException {
    while (entry.next()) {
      // The highest bits, which also pick a group's bucket.
      long hash = KeyTable.hash(entry.array(), entry.keyOffset(), entry.keyLength());
      entry.copyTo(waiting[(int) (hash >>> (Long.SIZE - PART_BITS))]);
    }
  }

  private void read(EntryReader entry, Sums into, GroupSets large) throws IOException {
    LongConsumer pairing = id -> pairs.intern(cell, id);
    while (entry.next()) {
      GroupTally tally = plan.usesTallies() ? entry.tally() : GroupTally.NONE;
      int group = into.addTally(entry.array(), entry.keyOffset(), entry.keyLength(), tally);
      for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
        cell = group * sets + set;
        if (!large.get(cell).isEmpty() || !entry.tryForEachId(FEW_IDS, pairing)) {
          entry.addSetTo(large.edit(cell));
        }
      }
    }
  }

  private void add(int toCell, long ids, Sums into) {
    for (int count = 0; count < counted.length; count++) {
      if (counted[count] == toCell % sets) {
        into.addExcess(toCell / sets, count, ids);
      }
    }
  }
}
