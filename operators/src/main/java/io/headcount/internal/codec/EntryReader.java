package io.headcount.internal.codec;

import io.headcount.state.IdSet;
import io.headcount.state.IdSetFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the entries that an {@link EntryWriter} wrote. Sets that are not read are skipped.
 */
public final class EntryReader {
  private final ByteBuffer in;
  private int entryOffset;
  private int keyOffset;
  private int keyLength;
  private int tallyOffset;
  private boolean inEntry;
  private boolean atSet;

  public EntryReader(ByteBuffer entries) {
    this.in = EventReader.holdsEvents(entries) ? entries.position(entries.limit()) : entries;
  }

  /** Moves to the next entry, or returns false. */
  public boolean next() throws IOException {
    skipSets();
    if (!in.hasRemaining()) {
      return false;
    }
    entryOffset = in.position();
    keyOffset = ByteReader.skipSized(in);
    keyLength = in.position() - keyOffset;
    tallyOffset = in.position();
    GroupTally.skip(in);
    inEntry = true;
    return true;
  }

  /** The array that holds the entry's key. */
  public byte[] array() {
    return in.array();
  }

  public int keyOffset() {
    return keyOffset;
  }

  public int keyLength() {
    return keyLength;
  }

  /** Decodes the entry's tally. */
  public GroupTally tally() {
    int position = in.position();
    GroupTally tally = GroupTally.read(in.position(tallyOffset));
    in.position(position);
    return tally;
  }

  /** Moves to the entry's next set and returns its index, or a negative number after the last. */
  public int nextSet() throws IOException {
    if (atSet) {
      IdSetFormat.skip(in);
    }
    int set = ByteReader.readInt(in) - 1;
    atSet = set >= 0;
    inEntry = atSet;
    return set;
  }

  public IdSet readSet() throws IOException {
    atSet = false;
    return IdSetFormat.read(in);
  }

  /** See {@link IdSetFormat#readAmong}. */
  public IdSet readSetAmong(IdSet among, LongPredicate isAmong) throws IOException {
    atSet = false;
    return IdSetFormat.readAmong(in, among, isAmong);
  }

  /** See {@link IdSetFormat#tryForEach}. After false, the set is still to be read. */
  public boolean tryForEachId(int most, LongConsumer action) throws IOException {
    atSet = !IdSetFormat.tryForEach(in, most, action);
    return !atSet;
  }

  public void addSetTo(IdSet target) throws IOException {
    atSet = false;
    IdSetFormat.addTo(target, in);
  }

  void copySetTo(ByteWriter out) throws IOException {
    int start = in.position();
    atSet = false;
    IdSetFormat.skip(in);
    out.bytes(array(), start, in.position() - start);
  }

  /** Moves past the entry, and appends the whole of it. */
  public void copyTo(ByteWriter out) throws IOException {
    skipSets();
    out.bytes(array(), entryOffset, in.position() - entryOffset);
  }

  /** Adds the ids of all the remaining entries, whatever their groups and sets. */
  public void addAllTo(IdSet target) throws IOException {
    while (next()) {
      while (nextSet() >= 0) {
        addSetTo(target);
      }
    }
  }

  public List<@Nullable String> groupValues() {
    return GroupKey.values(array(), keyOffset, keyLength);
  }

  private void skipSets() throws IOException {
    while (inEntry) {
      nextSet();
    }
  }
}
