package io.headcount.internal.codec;

import io.headcount.state.IdSet;
import io.headcount.state.IdSetFormat;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes groups' sets as chunks of about {@link #CHUNK_BYTES}. A chunk is a run of entries. A group
 * may have many entries, in one chunk or several; their sets unite and their tallies add.
 *
 * <pre>
 * key    varint length, then a {@link GroupKey}
 * tally  {@link GroupTally}
 * for each set that has ids:
 *   set  varint  its index plus one
 *   ids  {@link IdSetFormat}
 * end    u8      0
 * </pre>
 */
public final class EntryWriter {
  public static final int CHUNK_BYTES = 128 << 10;

  private final ByteWriter out = new ByteWriter();
  private final Consumer<Chunk> chunks;
  private int cells;

  public EntryWriter(Consumer<Chunk> chunks) {
    this.chunks = chunks;
  }

  public void begin(byte[] key, int offset, int length, GroupTally tally) {
    tally.write(out.sized(key, offset, length));
    cells++;
  }

  /** Adds a set from unsorted ids, which may repeat and are reordered. */
  public void set(int set, long[] ids, int from, int to) {
    out.varint(set + 1L).ids(ids, from, to);
    cells++;
  }

  public void set(int set, IdSet ids) {
    out.varint(set + 1L).ids(ids);
    cells++;
  }

  /** Adds the set at which the reader stands. */
  public void set(int set, EntryReader from) throws IOException {
    from.copySetTo(out.varint(set + 1L));
    cells++;
  }

  public void end() {
    if (out.varint(0).size() >= CHUNK_BYTES) {
      flush();
    }
  }

  /** Writes one set of any size as whole entries, so that no chunk grows much past the limit. */
  public void entries(byte[] key, int offset, int length, int set, IdSet ids) {
    for (IdSet piece : isSmall(ids) ? List.of(ids) : ids.pieces(CHUNK_BYTES)) {
      begin(key, offset, length, GroupTally.NONE);
      set(set, piece);
      end();
    }
  }

  /** Writes a group's sets, by index, of any size. Without a tally or ids it writes nothing. */
  public void entries(
      byte[] key, int offset, int length, @Nullable GroupTally tally, IdSet[] sets) {
    boolean begun = tally != null;
    if (tally != null) {
      begin(key, offset, length, tally);
    }
    for (int set = 0; set < sets.length; set++) {
      if (!sets[set].isEmpty() && isSmall(sets[set])) {
        if (!begun) {
          begin(key, offset, length, GroupTally.NONE);
          begun = true;
        }
        set(set, sets[set]);
      }
    }
    if (begun) {
      end();
    }
    for (int set = 0; set < sets.length; set++) {
      if (!isSmall(sets[set])) {
        entries(key, offset, length, set, sets[set]);
      }
    }
  }

  /** Hands on the entries written since the last chunk, if there are any. */
  public void flush() {
    if (cells > 0) {
      chunks.accept(new Chunk(out.take(), cells));
      cells = 0;
    }
  }

  private static boolean isSmall(IdSet ids) {
    return IdSetFormat.maxBytes(ids) <= CHUNK_BYTES;
  }
}
