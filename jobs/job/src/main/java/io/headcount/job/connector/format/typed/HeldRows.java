package io.headcount.job.connector.format.typed;

import io.headcount.job.event.EventColumns;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.Values;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The named values of some records, kept until a {@link RowsDecoder} makes events of them. */
public abstract class HeldRows {
  final RowBuffer buffer = new RowBuffer();

  int size;

  /** The length of a record's text, or any other within the limit of a value if that one is. */
  abstract int length(int index);

  /** Points slots at a record's values, where {@code into} has the buffer's text as its record. */
  abstract void lend(int index, Values into) throws BadRecord;

  /**
   * The same for the records in {@code [from, to)}, each to a row. Lists the rows that are good,
   * short and flat, says how many they are, and hands over the index of each other record.
   */
  abstract int lendFlat(int from, int to, Values into, int[] flatRows, IntConsumer others);

  /** As {@link EventColumns.Records#strings}, where row 0 is the record {@code from}. */
  boolean strings(int slot, int from, int[] rows, int count, @Nullable String[] into) {
    return false;
  }

  abstract String show(int index, NamedFields fields, int mostBytes);

  public final int size() {
    return size;
  }

  /** Forgets the records, and the room that a very long one took. */
  public final void clear() {
    size = 0;
    buffer.clear();
  }
}
