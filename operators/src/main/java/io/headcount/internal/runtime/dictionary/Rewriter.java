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
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongConsumer;

/** Replaces the positions in a batch's list of strings with the strings' integers. */
final class Rewriter {
  /** Strings that are looked up together, so that the processor waits for their reads at once. */
  private static final int RUN = 128;

  private static final long WANTED = 1;

  private final List<Chunk> written = new ArrayList<>();
  private final EntryWriter writer = new EntryWriter(written::add);
  private final Scope scope;
  private final LongArrayList ids = new LongArrayList();
  private final int[] runPositions = new int[RUN];
  private final int[] starts = new int[RUN];
  private final int[] ends = new int[RUN];
  private final long[] hashes = new long[RUN];
  private final int[] guesses = new int[RUN];

  /** By position in the list at hand. */
  private long[] integers = {};

  Rewriter(Scope scope) {
    this.scope = scope;
  }

  Batch rewrite(Batch batch, ShardDictionary dictionary) throws Exception {
    ByteBuffer strings = batch.strings().buffer();
    int listed = strings.getInt();
    integers = LongArrays.ensureCapacity(integers, listed, 0);
    Arrays.fill(integers, 0, listed, scope.isOwn() ? WANTED : 0);
    if (!scope.isOwn()) {
      markWanted(batch);
    }
    number(strings, listed, dictionary);
    List<Batch.Slice> slices = new ArrayList<>(batch.slices().size());
    for (Batch.Slice slice : batch.slices()) {
      if (!scope.has(slice.metric())) {
        slices.add(slice);
        continue;
      }
      IntPredicate sets = scope.setsOf(slice.metric());
      EventReader events = EventReader.of(slice.entries());
      if (events == null) {
        rewrite(slice.entries(), sets);
      } else if (sets.test(events.set)) {
        rewrite(events);
      } else {
        written.add(slice.entries());
      }
      // A slice without entries has a meaning too.
      for (Chunk chunk : written.isEmpty() ? List.of(Chunk.EMPTY) : written) {
        slices.add(new Batch.Slice(slice.metric(), slice.startMillis(), slice.late(), chunk));
      }
      written.clear();
    }
    byte[] left = new byte[strings.remaining()];
    strings.get(left);
    return batch.with(slices, new Chunk(left, batch.strings().cells() - listed));
  }

  /** Marks the strings that some set has; the others stay out of the dictionary. */
  private void markWanted(Batch batch) throws IOException {
    LongConsumer mark = standIn -> integers[(int) standIn] = WANTED;
    for (Batch.Slice slice : batch.slices()) {
      IntPredicate sets = scope.setsOf(slice.metric());
      EventReader events = EventReader.of(slice.entries());
      while (events != null && sets.test(events.set) && events.next()) {
        mark.accept(events.id());
      }
      for (var entry = new EntryReader(slice.entries().buffer()); entry.next(); ) {
        for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
          if (sets.test(set) && !entry.tryForEachId(Integer.MAX_VALUE, mark)) {
            Arrays.stream(entry.readSet().toArray()).forEach(mark);
          }
        }
      }
    }
  }

  /** Reads a list of strings, and puts the integer of each that is wanted at its position. */
  private void number(ByteBuffer in, int listed, ShardDictionary dictionary) throws Exception {
    byte[] text = in.array();
    dictionary.warm(listed);
    for (int position = 0; position < listed; ) {
      int count = 0;
      for (; count < RUN && position < listed; position++) {
        runPositions[count] = position;
        starts[count] = ByteReader.skipSized(in);
        ends[count] = in.position();
        count += integers[position] == WANTED ? 1 : 0;
      }
      for (int i = 0; i < count; i++) {
        hashes[i] = KeyTable.hash(text, starts[i], ends[i] - starts[i]);
      }
      dictionary.prefetch(hashes, count, guesses);
      for (int i = 0; i < count; i++) {
        integers[runPositions[i]] =
            dictionary.idOf(guesses[i], hashes[i], text, starts[i], ends[i]);
      }
    }
  }

  private void rewrite(EventReader events) throws IOException {
    EventWriter out = events.writer(written::add);
    while (events.next()) {
      events.copyTo(out, integers[(int) events.id()]);
    }
    out.flush();
  }

  private void rewrite(Chunk entries, IntPredicate sets) throws IOException {
    var entry = new EntryReader(entries.buffer());
    while (entry.next()) {
      writer.begin(entry.array(), entry.keyOffset(), entry.keyLength(), entry.tally());
      for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
        if (!sets.test(set)) {
          writer.set(set, entry);
          continue;
        }
        ids.clear();
        if (!entry.tryForEachId(Integer.MAX_VALUE, ids::add)) {
          ids.clear();
          ids.addElements(0, entry.readSet().toArray());
        }
        long[] members = ids.elements();
        for (int i = 0; i < ids.size(); i++) {
          members[i] = integers[(int) members[i]];
        }
        writer.set(set, members, 0, ids.size());
      }
      writer.end();
    }
    writer.flush();
  }
}
