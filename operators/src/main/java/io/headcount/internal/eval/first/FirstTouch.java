package io.headcount.internal.eval.first;

import io.headcount.api.Row;
import io.headcount.api.Windows;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryReader;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.codec.EventNeed;
import io.headcount.internal.codec.EventReader;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.codec.IdCells;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.eval.events.CountingSort;
import io.headcount.internal.eval.events.EventSource;
import io.headcount.internal.eval.kind.ShardView;
import io.headcount.internal.eval.sets.Algebra;
import io.headcount.internal.eval.sets.GroupData;
import io.headcount.internal.eval.sets.GroupSets;
import io.headcount.internal.eval.sets.ShardPart;
import io.headcount.internal.plan.Node;
import io.headcount.internal.plan.Trace;
import io.headcount.internal.store.Log;
import io.headcount.state.IdSet;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each id to the group of its earliest event in a window, and to that group's totals. Every
 * part that has an id reads all its events, whichever groups it was dealt.
 */
public final class FirstTouch implements EventSource.State {
  private static final Comparator<@Nullable String> TEXTS = Comparator.nullsLast(Row.TEXT_ORDER);

  private final Trace trace;
  private final GroupData members;

  /** The node of the ids that earlier windows had, which the program takes away; or -1. */
  private final int seen;

  /** The ids that an earlier slice has given away. */
  private final IdSet taken;

  private FirstTouch(Trace trace, int seen, GroupData members, IdSet taken) {
    this.seen = seen;
    this.trace = trace;
    this.members = members;
    this.taken = taken;
  }

  /** See {@link SetSource.Kind}. */
  public static List<EventSource> sourcesOf(ShardView shard) {
    List<EventSource> sources = new ArrayList<>();
    shard
        .nodes(Node.Earliest.class)
        .forEach(
            (node, first) -> {
              Trace trace = shard.plan().program().trace(EventNeed.EARLIEST, first.set());

              List<Node> nodes = shard.plan().program().nodes();
              int seen =
                  nodes.indexOf(new Node.Seen(nodes.indexOf(new Node.Stored(first.set(), true))));
              sources.add(
                  new EventSource(
                      List.of(node),
                      () ->
                          new FirstTouch(
                              trace, seen, new GroupData(shard.groups(), 1), new IdSet())));
            });
    return sources;
  }

  @Override
  public void startAt(long startMillis) {}

  @Override
  public void add(List<Log> slices, ShardView shard) throws IOException {
    Race race =
        new Race(
            shard.reader().part(),
            seen < 0 ? Algebra.EMPTY : Objects.requireNonNull(shard.lookBacks()[seen]).base());
    for (Log slice : slices) {
      slice.read(race::read);
    }
    List<Chunk> won = new ArrayList<>();
    race.finish(new EntryWriter(won::add));
    for (Chunk chunk : won) {
      members.read(chunk, GroupData.Content.IDS, shard.reader());
      if (shard.plan().metric().windows().kind() == Windows.Kind.CUMULATE) {
        new EntryReader(chunk.buffer()).addAllTo(taken);
      }
    }
  }

  @Override
  public GroupSets members(int position) {
    return members.sets(0);
  }

  @Override
  public FirstTouch fork() {
    return new FirstTouch(trace, seen, members.fork(), taken.copy());
  }

  @Override
  public long heapBytes() {
    return members.heapBytes() + taken.heapBytes();
  }

  /** The earliest event so far of each id that is neither known nor taken. */
  private final class Race {
    private final ShardPart part;
    private final IdSet known;
    private final KeyTable keys = new KeyTable();
    private final IdCells cells = new IdCells();
    private final LongArrayList times = new LongArrayList();
    private final IntArrayList leaders = new IntArrayList();

    Race(ShardPart part, IdSet known) {
      this.known = known;
      this.part = part;
    }

    void read(Chunk chunk) {
      EventReader events = trace.read(chunk);
      IntArrayList numbers = new IntArrayList();
      while (events != null && events.next()) {
        if (events.isNewKey()) {
          numbers.add(-1);
        }
        if (!part.has(ShardPart.SHARED, events.id())
            || known.contains(events.id())
            || taken.contains(events.id())) {
          continue;
        }
        int cell = cells.intern(0, events.id());
        if (cell == times.size()) {
          times.add(Long.MAX_VALUE);
          leaders.add(0);
        }
        if (events.value() <= times.getLong(cell)) {
          if (numbers.getInt(events.key()) < 0) {
            numbers.set(
                events.key(), keys.intern(events.array(), events.keyOffset(), events.keyLength()));
          }
          int key = numbers.getInt(events.key());
          if (times.set(cell, events.value()) != events.value()
              || isBefore(key, leaders.getInt(cell))) {
            leaders.set(cell, key);
          }
        }
      }
    }

    /** Writes each group's ids. */
    void finish(EntryWriter out) {
      CountingSort byKey =
          new CountingSort(keys.size(), leaders.elements(), cells.size(), cells::id);
      int[] ends = byKey.ends;
      for (int key = 0, from = 0; key < keys.size(); from = ends[key++]) {
        if (from < ends[key]) {
          out.begin(keys.array(), keys.offset(key), keys.length(key), GroupTally.NONE);
          out.set(0, byKey.values, from, ends[key]);
          out.end();
        }
      }
      out.flush();
    }

    private boolean isBefore(int key, int other) {
      return key != other
          && Arrays.compare(
                  keys.values(key).toArray(String[]::new),
                  keys.values(other).toArray(String[]::new),
                  TEXTS)
              < 0;
    }
  }
}
