package io.headcount.internal.runtime.combine;

import io.headcount.api.Bundle;
import io.headcount.api.IdKind;
import io.headcount.api.IdReader;
import io.headcount.api.StringIdReader;
import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.runtime.task.IdSource;
import io.headcount.internal.runtime.task.StringLists;
import io.headcount.state.IdSet;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The current event's ids of one kind. Strings go on the {@link StringLists}. */
final class EventIds<T> implements IdReader.Ids, StringIdReader.Ids {
  private final IdSource<T> source;
  private final StringLists strings;

  /** Null for the job's own ids. */
  private @Nullable IdKind<T> kind;

  long[] single = new long[4];
  int count;
  boolean oversized;
  final List<IdSet> sets = new ArrayList<>();

  /** The ids of many events, one for each. */
  long[] column = {};

  /** The event's strings so far, if a trace must have each only once. */
  private @Nullable KeyTable texts;

  private @Nullable ByteWriter firstText;

  EventIds(IdSource<T> source, StringLists strings) {
    this.source = source;
    this.strings = strings;
  }

  EventIds(IdKind<T> kind, StringLists strings) {
    this(
        kind.integers() != null
            ? new IdSource.Integers<>(kind.integers())
            : new IdSource.Strings<>(Objects.requireNonNull(kind.strings())),
        strings);
    this.kind = kind;
  }

  boolean areStrings() {
    return source instanceof IdSource.Strings;
  }

  /** Lets {@link #dropRepeats} work on strings too, whose stand-ins all differ. */
  void watchRepeats() {
    firstText = new ByteWriter();
  }

  void dropRepeats() {
    if (count > 1 && !areStrings()) {
      long[] distinct = IdSet.of(Arrays.copyOf(single, count)).toArray();
      System.arraycopy(distinct, 0, single, 0, distinct.length);
      count = distinct.length;
    }
  }

  /**
   * Fills the {@link #column} for the events that are {@code seen}, which is where that is not
   * zero.
   */
  void read(Bundle.Columns<T> events, long[] seen) {
    if (!areStrings()) {
      column = events.integers(kind);
      return;
    }
    column = LongArrays.ensureCapacity(column, events.size(), 0);
    ObjIntConsumer<StringIdReader.Ids> texts = events.strings(kind);
    for (int i = 0, size = events.size(); i < size; i++) {
      count = 0;
      if (seen[i] != 0) {
        texts.accept(this, i);
      }
      column[i] = count == 0 ? Bundle.Columns.NO_ID : single[0];
    }
  }

  void read(T event) {
    count = 0;
    oversized = false;
    if (!sets.isEmpty()) {
      sets.clear();
    }
    if (source instanceof IdSource.Integers<T> integers) {
      integers.reader().read(event, this);
    } else {
      ((IdSource.Strings<T>) source).reader().read(event, this);
    }
  }

  @Override
  public void add(long id) {
    if (count == single.length) {
      single = Arrays.copyOf(single, count * 2);
    }
    single[count++] = id;
  }

  @Override
  public void addAll(IdSet ids) {
    sets.add(ids.copy());
  }

  @Override
  public void add(byte[] utf8, int offset, int length) {
    if (length > StringIdReader.MAX_ID_BYTES) {
      oversized = true;
    } else if (firstText == null || isNew(firstText, utf8, offset, length)) {
      add(strings.add(kind, utf8, offset, length));
    }
  }

  private boolean isNew(ByteWriter first, byte[] utf8, int offset, int length) {
    if (count == 0) {
      first.clear().bytes(utf8, offset, length);
      texts = null;
      return true;
    }
    if (texts == null) {
      texts = new KeyTable();
      texts.intern(first);
    }
    return texts.intern(utf8, offset, length) == count;
  }
}
