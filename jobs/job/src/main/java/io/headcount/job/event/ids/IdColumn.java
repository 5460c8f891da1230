package io.headcount.job.event.ids;

import static io.headcount.api.Bundle.Columns.NO_ID;

import io.headcount.api.StringIdReader;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Values;

/** One kind of id of many records, where each has one or none. */
public final class IdColumn {
  /**
   * By record its integer, or {@code NO_ID}. A string is its range in the records' array, or else
   * the complement of its index among the copies.
   */
  public final long[] ids;

  private final IdDecoder decoder;
  private final Ids strings = new Ids();
  private final Ids one = new Ids();
  private byte[] record = {};

  /** The ids may not be bitmaps. */
  public IdColumn(IdDecoder decoder, int mostRecords) {
    this.decoder = decoder;
    ids = new long[mostRecords];
  }

  /** Reads the first {@code count} of these rows, and marks those with a bad id or with several. */
  public void read(Values values, int[] rows, int count, boolean[] unusual) {
    strings.clear();
    record = values.record();
    decoder.plainIds(values, rows, count, ids);
    for (int i = 0; i < count; i++) {
      if (ids[i] == 0) {
        values.selectRow(rows[i]);
        unusual[i] |= !read(values, i);
      }
    }
  }

  private boolean read(Values values, int index) {
    int known = strings.stringCount();
    one.clear();
    try {
      decoder.decodeAny(values, decoder.givesStrings() ? strings : one);
    } catch (BadRecord leftToTheDecoder) {
      return false;
    }
    if (one.integerCount() == 1) {
      ids[index] = one.integer(0);
      return ids[index] != NO_ID;
    }
    ids[index] = strings.stringCount() == known ? NO_ID : ~known;
    return one.isEmpty() && strings.stringCount() <= known + 1;
  }

  public void sendString(int index, StringIdReader.Ids target) {
    long id = ids[index];
    if (id > 0) {
      int from = (int) (id >>> 32);
      target.add(record, from, (int) id - from);
    } else if (id != NO_ID) {
      strings.sendString((int) ~id, target);
    }
  }

  /** Replaces the content of {@code into} with a record's id. */
  public void copy(int index, Ids into) {
    into.clear();
    if (decoder.givesStrings()) {
      sendString(index, (utf8, from, length) -> into.add(utf8, from, from + length));
    } else if (ids[index] != NO_ID) {
      into.add(ids[index]);
    }
  }
}
