package io.headcount.internal.combine;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.plan.Shards;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.Chunk;
import io.headcount.internal.wire.EntryWriter;
import io.headcount.state.IdSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;

/** Splits buffered slices by shard, with two counting sorts, and sends each shard one batch. */
final class Outbox {
  private final Shards shards;
  private final EventIds<?> eventIds;
  private final List<List<Batch.Slice>> slices = new ArrayList<>();
  private final List<Taker> takers = new ArrayList<>();
  private final List<Chunk> written = new ArrayList<>();
  private final EntryWriter writer = new EntryWriter(written::add);
  private final int[] shardEnds;
  private long[] idsByCell = {};
  private int nextShard;

  private record Piece(int shard, int cell, IdSet ids) {}

  /** A metric that takes the slice at hand, and where that lies in its own time. */
  private record Taker(String metric, long startMillis, boolean late, boolean tellsEveryShard) {}

  Outbox(Shards shards, EventIds<?> eventIds) {
    this.shards = shards;
    this.eventIds = eventIds;
    this.shardEnds = new int[shards.count()];
    for (int shard = 0; shard < shards.count(); shard++) {
      slices.add(new ArrayList<>());
    }
  }

  /** Adds a slice for each of the metrics, as late for those to which the watermark makes it so. */
  void add(SliceBuffer slice, List<Plan> plans, long watermark) {
    takers.clear();
    for (Plan plan : plans) {
      long start = plan.slicer().sliceStart(slice.startMillis);
      boolean late = start < plan.slicer().lateBefore(watermark);
      takers.add(new Taker(plan.name(), start, late, !late && plan.program().needsEveryShard()));
    }
    sortByShardAndCell(slice);
    for (int shard = 0, from = 0; shard < shardEnds.length; from = shardEnds[shard++]) {
      if (from < shardEnds[shard]) {
        slice.prefetch(from, shardEnds[shard]);
        writeIds(slice, from, shardEnds[shard]);
        post(shard);
      } else {
        tell(shard);
      }
    }
    writeWholeSets(slice);
    writeRemainingTallies(slice);
  }

  /** Sends what was added; to every shard if all must learn of {@code newestMillis}. */
  void send(long newestMillis, boolean toEveryShard, Consumer<Batch> out) {
    for (int shard = 0; shard < shards.count(); shard++) {
      if (toEveryShard || !slices.get(shard).isEmpty()) {
        List<Batch.Slice> sent = slices.set(shard, new ArrayList<>());
        out.accept(new Batch(shard, newestMillis, sent, eventIds.takeStrings(shard)));
      }
    }
  }

  private void sortByShardAndCell(SliceBuffer slice) {
    int size = slice.size;
    long[] ids = slice.ids;
    int[] cells = slice.cells;
    if (idsByCell.length < size) {
      idsByCell = new long[ids.length];
    }
    long[] byCell = idsByCell;
    int[] cellEnds = new int[slice.groups.size() * slice.sets];
    Arrays.fill(shardEnds, 0);
    for (int i = 0; i < size; i++) {
      cellEnds[cells[i]]++;
      shardEnds[eventIds.shardOf(ids[i])]++;
    }
    countsToStarts(cellEnds);
    countsToStarts(shardEnds);
    for (int i = 0; i < size; i++) {
      byCell[cellEnds[cells[i]]++] = ids[i];
    }
    for (int cell = 0, i = 0; cell < cellEnds.length; cell++) {
      for (int end = cellEnds[cell]; i < end; i++) {
        int at = shardEnds[eventIds.shardOf(byCell[i])]++;
        ids[at] = byCell[i];
        cells[at] = cell;
      }
    }
  }

  private static void countsToStarts(int[] counts) {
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
      int group = piece.cell / slice.sets;
      writer.entries(
          groups.keys(),
          groups.keyOffset(group),
          groups.keyLength(group),
          piece.cell % slice.sets,
          piece.ids);
      if (i + 1 == pieces.size() || pieces.get(i + 1).shard != piece.shard) {
        post(piece.shard);
      }
    }
  }

  /** Any shard can add up the events of a group that had no single id. */
  private void writeRemainingTallies(SliceBuffer slice) {
    for (int group = 0; group < slice.groups.size(); group++) {
      if (slice.hasTally(group)) {
        begin(slice, group);
        writer.end();
      }
    }
    nextShard = (nextShard + 1) % shards.count();
    post(nextShard);
  }

  private void begin(SliceBuffer slice, int group) {
    GroupTable groups = slice.groups;
    writer.begin(
        groups.keys(), groups.keyOffset(group), groups.keyLength(group), slice.takeTally(group));
  }

  private void post(int shard) {
    writer.flush();
    for (Taker taker : takers) {
      for (Chunk chunk : written) {
        slices.get(shard).add(new Batch.Slice(taker.metric, taker.startMillis, taker.late, chunk));
      }
    }
    written.clear();
  }

  private void tell(int shard) {
    for (Taker taker : takers) {
      if (taker.tellsEveryShard) {
        slices.get(shard).add(new Batch.Slice(taker.metric, taker.startMillis, false, Chunk.EMPTY));
      }
    }
  }
}
