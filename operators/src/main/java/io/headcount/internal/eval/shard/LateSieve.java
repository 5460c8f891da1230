package io.headcount.internal.eval.shard;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryReader;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.codec.EventReader;
import io.headcount.internal.codec.EventWriter;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.eval.sets.WindowHistory;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.store.Log;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies from a shard's logs just the ids that some late chunks have. Where no group's counts
 * depend on another's events, it copies an id only in the groups in which it is late.
 */
final class LateSieve implements WindowHistory.Copier {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;
  private static final int MAX_WORDS = 1 << 16;

  /** Null if the ids of all groups are taken together, as those of group 0. */
  private final @Nullable KeyTable groups;

  private final List<Wanted> byGroup = new ArrayList<>();

  /** Two bits of one word for each late id of each group, which rule out most others at once. */
  private final long[] bits;

  private final int shift;
  private final boolean isEmpty;

  /** One group's late ids. The test passes them all, and a few others. */
  private final class Wanted implements LongPredicate {
    final IdSet ids = new IdSet();
    private final long salt = KeyTable.spread(byGroup.size());

    @Override
    public boolean test(long id) {
      long hash = (id + salt) * GOLDEN;
      return (~bits[(int) (hash >>> shift)] & bitsOf(hash)) == 0;
    }

    void mark(long id) {
      long hash = (id + salt) * GOLDEN;
      bits[(int) (hash >>> shift)] |= bitsOf(hash);
    }
  }

  LateSieve(MetricPlan plan, List<Log> late, long heapBytes) throws IOException {
    boolean apart =
        keepsGroupsApart(plan) && late.stream().mapToLong(Log::weight).sum() < heapBytes;
    this.groups = apart ? new KeyTable() : null;
    for (Log log : late) {
      log.read(this::add);
    }
    long count = byGroup.stream().mapToLong(group -> group.ids.size()).sum();
    this.isEmpty = count == 0;
    this.bits = new long[2 * Integer.highestOneBit((int) Math.min(MAX_WORDS, count + 64))];
    this.shift = Long.numberOfLeadingZeros(bits.length - 1L);
    byGroup.forEach(group -> group.ids.forEach(group::mark));
  }

  @Override
  public void copy(Log from, Log to) throws IOException {
    if (!isEmpty) {
      Wanted any = byGroup.get(0);
      EntryWriter writer = new EntryWriter(to::append);
      from.read(
          chunk -> {
            copyEvents(chunk, to, id -> any.test(id) && any.ids.contains(id));
            copyEntries(chunk, writer);
          });
      writer.flush();
    }
  }

  /** Copies every id, and like {@link #copy} no tally. */
  static void copyAll(Log from, Log to) throws IOException {
    EntryWriter writer = new EntryWriter(to::append);
    from.read(
        chunk -> {
          copyEvents(chunk, to, id -> true);
          for (EntryReader entry = new EntryReader(chunk.buffer()); entry.next(); ) {
            for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
              write(entry, set, entry.readSet(), writer);
            }
          }
        });
    writer.flush();
  }

  private static boolean keepsGroupsApart(MetricPlan plan) {
    return plan.levels().size() == 1
        && plan.fields().size() == plan.metric().by().size()
        && !plan.program().looksAnywhere()
        && plan.program().traces().isEmpty();
  }

  private static long bitsOf(long hash) {
    return 1L << (hash >>> 40) | 1L << (hash >>> 34);
  }

  private void add(Chunk chunk) throws IOException {
    for (EntryReader entry = new EntryReader(chunk.buffer()); entry.next(); ) {
      int group =
          groups == null ? 0 : groups.intern(entry.array(), entry.keyOffset(), entry.keyLength());
      IdSet ids = idsOf(group);
      while (entry.nextSet() >= 0) {
        entry.addSetTo(ids);
      }
    }
    for (EventReader events = EventReader.of(chunk); events != null && events.next(); ) {
      idsOf(0).add(events.id());
    }
  }

  private IdSet idsOf(int group) {
    if (group == byGroup.size()) {
      byGroup.add(new Wanted());
    }
    return byGroup.get(group).ids;
  }

  private void copyEntries(Chunk chunk, EntryWriter writer) throws IOException {
    for (EntryReader entry = new EntryReader(chunk.buffer()); entry.next(); ) {
      int group =
          groups == null ? 0 : groups.find(entry.array(), entry.keyOffset(), entry.keyLength());
      if (group >= 0) {
        Wanted wanted = byGroup.get(group);
        for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
          IdSet found = entry.readSetAmong(wanted.ids, wanted);
          if (!found.isEmpty()) {
            // An id must be in all of a copy's logs or in none.
            found.retainAll(wanted.ids);
            write(entry, set, found, writer);
          }
        }
      }
    }
  }

  private static void write(EntryReader entry, int set, IdSet ids, EntryWriter writer) {
    if (!ids.isEmpty()) {
      writer.entries(entry.array(), entry.keyOffset(), entry.keyLength(), set, ids);
    }
  }

  private static void copyEvents(Chunk chunk, Log to, LongPredicate wanted) {
    EventReader events = EventReader.of(chunk);
    if (events != null) {
      EventWriter writer = events.writer(to::append);
      while (events.next()) {
        if (wanted.test(events.id())) {
          events.copyTo(writer, events.id());
        }
      }
      writer.flush();
    }
  }
}
