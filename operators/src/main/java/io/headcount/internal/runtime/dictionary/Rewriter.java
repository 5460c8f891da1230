package io.headcount.internal.runtime.dictionary;

import io.headcount.internal.codec.ByteReader;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryReader;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.codec.EventReader;
import io.headcount.internal.codec.EventWriter;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.wire.Batch;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** Replaces the positions in a batch's list of strings with the strings' integers. */
final class Rewriter {
  /** Strings that are looked up together, so that the processor waits for their reads at once. */
  private static final int RUN = 128;

  private final List<Chunk> written = new ArrayList<>();
  private final EntryWriter writer = new EntryWriter(written::add);
  private final Scope scope;
  private final LongArrayList ids = new LongArrayList();
  private final int[] runPositions = new int[RUN];
  private final int[] starts = new int[RUN];
  private final int[] ends = new int[RUN];
  private final long[] hashes = new long[RUN];
  private final int[] scratch = new int[RUN];

  Rewriter(Scope scope) {
    this.scope = scope;
  }

  Batch rewrite(Batch batch, ShardDictionary dictionary) throws Exception {
    long[] integers = number(batch.strings(), positionsInScope(batch), dictionary);
    List<Batch.Slice> slices = new ArrayList<>(batch.slices().size());
    for (Batch.Slice slice : batch.slices()) {
      if (!scope.has(slice.metric())) {
        slices.add(slice);
        continue;
      }
      IntPredicate sets = scope.setsOf(slice.metric());
      EventReader events = EventReader.of(slice.entries());
      if (events == null) {
        rewrite(slice.entries(), sets, integers);
      } else if (sets.test(events.set)) {
        rewrite(events, integers);
      } else {
        written.add(slice.entries());
      }
      // A slice without entries has a meaning too.
      for (Chunk chunk : written.isEmpty() ? List.of(Chunk.EMPTY) : written) {
        slices.add(new Batch.Slice(slice.metric(), slice.startMillis(), slice.late(), chunk));
      }
      written.clear();
    }
    return scope.isLast()
        ? batch.withSlices(slices)
        : new Batch(
            batch.shard(),
            batch.newestMillis(),
            slices,
            batch.strings(),
            batch.news(),
            batch.list());
  }

  /** Where this dictionary's strings are in the list, which may hold other kinds too. */
  private BitSet positionsInScope(Batch batch) throws IOException {
    BitSet positions = new BitSet(batch.strings().cells());
    if (scope.sets() == null) {
      positions.set(0, batch.strings().cells());
      return positions;
    }
    for (Batch.Slice slice : batch.slices()) {
      IntPredicate sets = scope.setsOf(slice.metric());
      EventReader events = EventReader.of(slice.entries());
      while (events != null && sets.test(events.set) && events.next()) {
        positions.set((int) events.id());
      }
      for (var entry = new EntryReader(slice.entries().buffer()); entry.next(); ) {
        for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
          if (sets.test(set)) {
            if (!list(entry)) {
              ids.addElements(0, entry.readSet().toArray());
            }
            for (int i = 0; i < ids.size(); i++) {
              positions.set((int) ids.getLong(i));
            }
          }
        }
      }
    }
    return positions;
  }

  /** By position, the integers of the strings that are wanted. */
  private long[] number(Chunk list, BitSet wanted, ShardDictionary dictionary) throws Exception {
    byte[] text = list.bytes();
    ByteBuffer in = list.buffer();
    long[] integers = new long[list.cells()];
    for (int position = 0; position < integers.length; ) {
      int count = 0;
      for (; count < RUN && position < integers.length; position++) {
        runPositions[count] = position;
        starts[count] = ByteReader.skipSized(in);
        ends[count] = in.position();
        count += wanted.get(position) ? 1 : 0;
      }
      for (int i = 0; i < count; i++) {
        hashes[i] = KeyTable.hash(text, starts[i], ends[i] - starts[i]);
      }
      dictionary.prefetch(hashes, count, scratch);
      for (int i = 0; i < count; i++) {
        integers[runPositions[i]] = dictionary.idOf(hashes[i], text, starts[i], ends[i]);
      }
    }
    return integers;
  }

  private void rewrite(EventReader events, long[] integers) throws IOException {
    EventWriter out = events.writer(written::add);
    while (events.next()) {
      events.copyTo(out, integers[(int) events.id()]);
    }
    out.flush();
  }

  private void rewrite(Chunk entries, IntPredicate sets, long[] integers) throws IOException {
    var entry = new EntryReader(entries.buffer());
    while (entry.next()) {
      writer.begin(entry.array(), entry.keyOffset(), entry.keyLength(), entry.tally());
      for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
        boolean replaces = sets.test(set);
        if (!list(entry)) {
          if (!replaces) {
            writer.set(set, entry.readSet());
            continue;
          }
          ids.addElements(0, entry.readSet().toArray());
        }
        long[] listed = ids.elements();
        for (int i = 0; replaces && i < ids.size(); i++) {
          listed[i] = integers[(int) listed[i]];
        }
        writer.set(set, listed, 0, ids.size());
      }
      writer.end();
    }
    writer.flush();
  }

  /** Reads the entry's set into {@link #ids} if it is a plain list, and else leaves those empty. */
  private boolean list(EntryReader entry) throws IOException {
    ids.clear();
    boolean isList = entry.tryForEachId(Integer.MAX_VALUE, ids::add);
    if (!isList) {
      ids.clear();
    }
    return isList;
  }
}
