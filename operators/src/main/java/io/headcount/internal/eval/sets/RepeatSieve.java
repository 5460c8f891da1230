package io.headcount.internal.eval.sets;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryReader;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.codec.EventReader;
import io.headcount.internal.store.Log;
import io.headcount.state.IdSet;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes out of a closing slice the ids that its cumulating window already has. Every step that
 * reads the slice reads the earlier ones too, and a late event only adds to them, so no count
 * changes. The slices that are kept for corrections then take little more than their union.
 */
public final class RepeatSieve {
  /** After a slice with few repeats, so many are left as they are. */
  private static final int SKIPS = 7;

  private final GroupIndex groups;
  private int skipsLeft;

  public RepeatSieve(GroupIndex groups) {
    this.groups = groups;
  }

  /** The window must hold all of the earlier slices, and nothing else. */
  public void sift(Log slice, GroupData window) throws IOException {
    if (skipsLeft > 0) {
      skipsLeft--;
      return;
    }
    List<Chunk> kept = new ArrayList<>();
    EntryWriter writer = new EntryWriter(kept::add);
    LongArrayList ids = new LongArrayList();
    slice.read(
        chunk -> {
          if (EventReader.of(chunk) != null) {
            kept.add(chunk);
          }
          for (EntryReader entry = new EntryReader(chunk.buffer()); entry.next(); ) {
            copyNew(entry, window, ids, writer);
          }
        });
    writer.flush();
    if (kept.stream().mapToLong(chunk -> chunk.bytes().length).sum() > slice.bytes() * 4 / 5) {
      skipsLeft = SKIPS;
      return;
    }
    slice.delete();
    slice.append(Chunk.EMPTY);
    kept.forEach(slice::append);
  }

  private void copyNew(EntryReader entry, GroupData window, LongArrayList ids, EntryWriter writer)
      throws IOException {
    int group = groups.keys.find(entry.array(), entry.keyOffset(), entry.keyLength());
    writer.begin(entry.array(), entry.keyOffset(), entry.keyLength(), entry.tally());
    for (int set = entry.nextSet(); set >= 0; set = entry.nextSet()) {
      IdSet known = group < 0 ? Algebra.EMPTY : window.sets(set).get(group);
      ids.clear();
      if (known.isEmpty()) {
        writer.set(set, entry);
      } else if (entry.tryForEachId(Integer.MAX_VALUE, ids::add)) {
        int count = known.dropMembersFrom(ids.elements(), ids.size());
        if (count > 0) {
          writer.set(set, ids.elements(), 0, count);
        }
      } else {
        writer.set(set, IdSet.difference(entry.readSet(), known));
      }
    }
    writer.end();
  }
}
