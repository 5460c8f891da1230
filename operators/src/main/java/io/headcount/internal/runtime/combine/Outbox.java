package io.headcount.internal.runtime.combine;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.runtime.task.Shards;
import io.headcount.internal.runtime.task.StringLists;
import io.headcount.internal.wire.Batch;
import io.headcount.state.IdSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Splits buffered slices by shard, with counting sorts, and sends each shard one batch. A group's
 * key goes to every shard that has one of its ids, so the batches can outweigh the buffers many
 * times; then they leave in instalments.
 */
final class Outbox {
  private static final int HEAP_BYTES_PER_SLICE = 64;

  /** With more, one sort would miss the processor's cache more often than two do. */
  private static final int MOST_BUCKETS = 1 << 16;

  private final Shards shards;
  private final StringLists strings;
  private final List<List<Batch.Slice>> slices = new ArrayList<>();
  private final List<Taker> takers = new ArrayList<>();
  private final EntryWriter writer = new EntryWriter(this::post);
  private final long budgetBytes;
  private final Consumer<Batch> out;
  private final int[] shardEnds;
  private long[] idsByCell = {};
  private int nextShard;
  private long heldBytes;

  /** The shard that the writer is working for. */
  private int addressee;

  private record Piece(int shard, int cell, IdSet ids) {}

  /** A metric that takes the slice at hand, and where that lies in its own time. */
  private record Taker(String metric, long startMillis, boolean late, boolean tellsEveryShard) {}

  Outbox(Shards shards, StringLists strings, long budgetBytes, Consumer<Batch> out) {
    this.budgetBytes = budgetBytes;
    this.out = out;
    this.shards = shards;
    this.strings = strings;
    this.shardEnds = new int[shards.count()];
    for (int shard = 0; shard < shards.count(); shard++) {
      slices.add(new ArrayList<>());
    }
  }

  /** Adds a slice for each of the metrics, as late for those to which the watermark makes it so. */
  void add(SliceBuffer slice, boolean[] holdsStrings, List<MetricPlan> plans, long watermark) {
    takers.clear();
    for (MetricPlan plan : plans) {
      long start = plan.slicer().sliceStart(slice.startMillis);
      boolean late = start < plan.slicer().lateBefore(watermark);
      takers.add(new Taker(plan.name(), start, late, !late && plan.program().needsEveryShard()));
    }
    sortByShardAndCell(slice, holdsStrings);
    for (int shard = 0, from = 0; shard < shardEnds.length; from = shardEnds[shard++]) {
      addressee = shard;
      if (from < shardEnds[shard]) {
        slice.prefetch(from, shardEnds[shard]);
        writeIds(slice, from, shardEnds[shard]);
        writer.flush();
      } else {
        tell();
      }
    }
    writeWholeSets(slice);
    writeRemainingTallies(slice);
    for (TraceBuffer events : slice.traces) {
      events.write(
          slice.groups,
          shards,
          holdsStrings[events.trace.firstSet()],
          (chunk, shard) -> {
            addressee = shard;
            post(chunk);
          });
    }
  }

  /** Sends what was added; to every shard if there is news, or {@code newestMillis} has moved. */
  void send(long newestMillis, boolean moved, Batch.News news) {
    for (int shard = 0; shard < shards.count(); shard++) {
      if (moved || !news.isEmpty() || !slices.get(shard).isEmpty()) {
        send(shard, newestMillis, news);
      }
      strings.forget(shard);
    }
    heldBytes = 0;
  }

  private void send(int shard, long newestMillis, Batch.News news) {
    List<Batch.Slice> sent = slices.set(shard, new ArrayList<>());
    Chunk list = sent.isEmpty() ? Chunk.EMPTY : strings.copy(shard);
    out.accept(new Batch(shard, newestMillis, sent, list, news));
  }

  private void sortByShardAndCell(SliceBuffer slice, boolean[] holdsStrings) {
    int size = slice.size;
    long[] ids = slice.ids;
    int[] cells = slice.cells;
    if (idsByCell.length < size) {
      idsByCell = new long[ids.length];
    }
    if ((long) slice.groups.size() * slice.sets * shards.count() <= Math.min(size, MOST_BUCKETS)) {
      sortAtOnce(slice, holdsStrings);
      return;
    }
    long[] byCell = idsByCell;
    int[] cellEnds = new int[slice.groups.size() * slice.sets];
    Arrays.fill(shardEnds, 0);
    for (int i = 0; i < size; i++) {
      cellEnds[cells[i]]++;
    }
    countsToStarts(cellEnds);
    for (int i = 0; i < size; i++) {
      byCell[cellEnds[cells[i]]++] = ids[i];
    }
    for (int cell = 0, i = 0; cell < cellEnds.length; cell++) {
      boolean isString = holdsStrings[slice.sets == 1 ? 0 : cell % holdsStrings.length];
      for (int end = cellEnds[cell]; i < end; i++) {
        shardEnds[shardOf(byCell[i], isString)]++;
      }
    }
    countsToStarts(shardEnds);
    for (int cell = 0, i = 0; cell < cellEnds.length; cell++) {
      boolean isString = holdsStrings[slice.sets == 1 ? 0 : cell % holdsStrings.length];
      for (int end = cellEnds[cell]; i < end; i++) {
        int at = shardEnds[shardOf(byCell[i], isString)]++;
        ids[at] = byCell[i];
        cells[at] = cell;
      }
    }
  }

  /** The same in one sort, with a bucket for each shard and cell. */
  private void sortAtOnce(SliceBuffer slice, boolean[] holdsStrings) {
    int size = slice.size;
    long[] ids = slice.ids;
    int[] cells = slice.cells;
    long[] sorted = idsByCell;
    int cellCount = slice.groups.size() * slice.sets;
    boolean[] isString = new boolean[cellCount];
    for (int cell = 0; cell < cellCount; cell++) {
      isString[cell] = holdsStrings[cell % holdsStrings.length];
    }
    int[] ends = new int[cellCount * shards.count()];
    for (int i = 0; i < size; i++) {
      cells[i] += cellCount * shardOf(ids[i], isString[cells[i]]);
      ends[cells[i]]++;
    }
    countsToStarts(ends);
    for (int i = 0; i < size; i++) {
      sorted[ends[cells[i]]++] = ids[i];
    }
    if (sorted.length == ids.length) {
      slice.ids = sorted;
      idsByCell = ids;
    } else {
      System.arraycopy(sorted, 0, ids, 0, size);
    }
    for (int shard = 0, bucket = 0, from = 0; shard < shardEnds.length; shardEnds[shard++] = from) {
      for (int cell = 0; cell < cellCount; cell++, from = ends[bucket++]) {
        Arrays.fill(cells, from, ends[bucket], cell);
      }
    }
  }

  private int shardOf(long id, boolean isString) {
    return isString ? StringLists.shardOf(id) : shards.ofId(id);
  }

  static void countsToStarts(int[] counts) {
    for (int i = 0, start = 0; i < counts.length; i++) {
      int count = counts[i];
      counts[i] = start;
      start += count;
    }
  }

  private void writeIds(SliceBuffer slice, int from, int to) {
    int[] cells = slice.cells;
    while (from < to) {
      int group = cells[from] / slice.sets;
      int firstCell = group * slice.sets;
      begin(slice, group);
      while (from < to && cells[from] < firstCell + slice.sets) {
        int cell = cells[from];
        int end = from + 1;
        while (end < to && cells[end] == cell) {
          end++;
        }
        writer.set(cell - firstCell, slice.ids, from, end);
        from = end;
      }
      writer.end();
    }
  }

  private void writeWholeSets(SliceBuffer slice) {
    List<Piece> pieces = new ArrayList<>();
    for (SliceBuffer.WholeSet whole : slice.wholeSets) {
      IdSet[] parts = whole.ids().partition(shards.count(), shards::ofBlock);
      for (int shard = 0; shard < parts.length; shard++) {
        if (parts[shard] != null) {
          pieces.add(new Piece(shard, whole.cell(), parts[shard]));
        }
      }
    }
    pieces.sort(Comparator.comparingInt(Piece::shard));
    GroupTable groups = slice.groups;
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      addressee = piece.shard;
      int group = piece.cell / slice.sets;
      writer.entries(
          groups.keys(),
          groups.keyOffset(group),
          groups.keyLength(group),
          piece.cell % slice.sets,
          piece.ids);
      if (i + 1 == pieces.size() || pieces.get(i + 1).shard != piece.shard) {
        writer.flush();
      }
    }
  }

  /** Any shard can add up the events of a group that had no single id. */
  private void writeRemainingTallies(SliceBuffer slice) {
    nextShard = (nextShard + 1) % shards.count();
    addressee = nextShard;
    for (int group = 0; group < slice.groups.size(); group++) {
      if (slice.hasTally(group)) {
        begin(slice, group);
        writer.end();
      }
    }
    writer.flush();
  }

  private void begin(SliceBuffer slice, int group) {
    GroupTable groups = slice.groups;
    writer.begin(
        groups.keys(), groups.keyOffset(group), groups.keyLength(group), slice.takeTally(group));
  }

  private void post(Chunk entries) {
    for (Taker taker : takers) {
      hold(new Batch.Slice(taker.metric, taker.startMillis, taker.late, entries));
    }
  }

  private void tell() {
    for (Taker taker : takers) {
      if (taker.tellsEveryShard) {
        hold(new Batch.Slice(taker.metric, taker.startMillis, false, Chunk.EMPTY));
      }
    }
  }

  private void hold(Batch.Slice slice) {
    slices.get(addressee).add(slice);
    heldBytes += HEAP_BYTES_PER_SLICE + slice.entries().bytes().length;
    if (heldBytes > budgetBytes) {
      for (int shard = 0; shard < shards.count(); shard++) {
        if (!slices.get(shard).isEmpty()) {
          send(shard, Long.MIN_VALUE, Batch.News.NONE);
        }
      }
      heldBytes = 0;
    }
  }
}
