package io.headcount.job.connector.format.typed;

import static java.util.Objects.requireNonNull;

import io.headcount.job.event.record.Values;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One field of a {@link ColumnBlock}. It is set by one of four calls: three take the commonest
 * kinds of value in bulk, and {@link #walk} takes any.
 */
public final class BlockColumn {
  private enum Form {
    INTEGERS,
    TIMES,
    CODES,
    WALKED
  }

  private final RowBuffer buffer;
  private final RowWriter writer;
  private WantedFields named = WantedFields.NONE;
  private int rows;
  private Form form = Form.WALKED;

  // By record. What a null has there is of no meaning, but is a code.
  private long[] numbers = {};
  private int[] codes = {};

  private final BitSet nulls = new BitSet();
  private long perSecond;
  private boolean inUtc;
  private @Nullable TextDictionary dictionary;

  /** Where in the buffer the walked values begin, or the copy of the dictionary. */
  private int start;

  BlockColumn(RowBuffer buffer, RowWriter writer) {
    this.buffer = buffer;
    this.writer = writer;
  }

  void begin(WantedFields named, int rows) {
    this.named = named;
    this.rows = rows;
    nulls.clear();
  }

  /** Comes before a call in bulk, whose values then leave this record out. */
  public void setNull(int row) {
    nulls.set(row);
  }

  public void integers(long[] values, int from) {
    form = Form.INTEGERS;
    numbers = LongArrays.ensureCapacity(numbers, rows, 0);
    spread(values, from, numbers);
  }

  /** As for {@link RowWriter#timestamp}, in milliseconds or finer, so that none is out of range. */
  public void timestamps(long[] units, int from, long perSecond, boolean inUtc) {
    integers(units, from);
    form = Form.TIMES;
    this.perSecond = perSecond;
    this.inUtc = inUtc;
  }

  /** The dictionary must have each code, and at least one. */
  public void texts(int[] values, int from, TextDictionary dictionary) {
    form = Form.CODES;
    this.dictionary = dictionary;
    codes = IntArrays.ensureCapacity(codes, rows, 0);
    nulls.stream().forEach(row -> codes[row] = 0);
    spread(values, from, codes);
    start = buffer.text.size;
    buffer.text.add(dictionary.bytes, 0, dictionary.bytes.length);
  }

  /** The writer of a scalar or a null for each record. */
  public RowWriter walk(byte[] name) {
    form = Form.WALKED;
    start = buffer.mark();
    writer.field(named, name);
    return writer;
  }

  /** The most text that one record has. */
  int longest() {
    return switch (form) {
      case CODES -> requireNonNull(dictionary).longest;
      case WALKED -> buffer.longest(start, walked(rows));
      default -> 0;
    };
  }

  boolean isFlat(int from, int to) {
    return form != Form.WALKED || buffer.isFlat(walked(from), walked(to));
  }

  /** Adds a record's value to the end of the buffer. */
  void repeat(int row) {
    int slot = named.slot;
    if (form == Form.WALKED) {
      buffer.repeat(walked(row));
    } else if (nulls.get(row)) {
      buffer.addRange(slot, Values.NULL, 0, 0);
    } else if (form == Form.INTEGERS) {
      buffer.addInteger(slot, numbers[row]);
    } else if (form == Form.TIMES) {
      buffer.addTime(
          slot,
          Math.floorDiv(numbers[row], perSecond),
          RowWriter.nanosOf(numbers[row], perSecond),
          inUtc);
    } else {
      TextDictionary texts = requireNonNull(dictionary);
      buffer.addRange(
          slot, Values.TEXT, start + texts.start(codes[row]), start + texts.end(codes[row]));
    }
  }

  /** Sets the field in the rows of {@code into}, for the records in {@code [from, to)}. */
  void lend(int from, int to, Values into) {
    switch (form) {
      case INTEGERS -> into.setIntegers(named.slot, numbers, from, to - from);
      case TIMES -> lendTimes(from, to, into);
      case CODES -> lendTexts(from, to, into);
      case WALKED -> lendWalked(from, to, into);
    }
    for (int row = nulls.nextSetBit(from); row >= 0 && row < to; row = nulls.nextSetBit(row + 1)) {
      into.selectRow(row - from);
      into.set(named.slot, Values.NULL, 0, 0);
    }
  }

  /**
   * Gives some rows' strings if it is this slot's column and has a dictionary, and says whether.
   */
  boolean strings(int slot, int from, int[] rows, int count, @Nullable String[] into) {
    if (slot != named.slot || form != Form.CODES) {
      return false;
    }
    TextDictionary texts = requireNonNull(dictionary);
    boolean hasNulls = !nulls.isEmpty();
    for (int i = 0; i < count; i++) {
      int row = from + rows[i];
      into[i] = hasNulls && nulls.get(row) ? null : texts.string(codes[row]);
    }
    return true;
  }

  private void lendTimes(int from, int to, Values into) {
    for (int row = from; row < to; row++) {
      into.selectRow(row - from);
      into.setTime(
          named.slot,
          Math.floorDiv(numbers[row], perSecond),
          RowWriter.nanosOf(numbers[row], perSecond),
          inUtc);
    }
  }

  private void lendTexts(int from, int to, Values into) {
    TextDictionary texts = requireNonNull(dictionary);
    for (int row = from; row < to; row++) {
      into.selectRow(row - from);
      into.set(
          named.slot, Values.TEXT, start + texts.start(codes[row]), start + texts.end(codes[row]));
    }
  }

  private void lendWalked(int from, int to, Values into) {
    for (int row = from; row < to; row++) {
      if (isFlat(row, row + 1)) {
        into.selectRow(row - from);
        buffer.lend(walked(row), walked(row + 1), into);
      }
    }
  }

  private int walked(int row) {
    return start + row * RowBuffer.WORDS;
  }

  /** Copies an array's values to the places of the records that are not null. */
  private void spread(Object values, int from, Object into) {
    int next = from;
    for (int row = nulls.nextClearBit(0); row < rows; ) {
      int end = nulls.nextSetBit(row);
      end = end < 0 ? rows : end;
      System.arraycopy(values, next, into, row, end - row);
      next += end - row;
      row = nulls.nextClearBit(end);
    }
  }
}
