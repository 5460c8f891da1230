package io.headcount.job.event.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The named fields of one record, each a range of UTF-8 text: a number as its digits, a time in ISO
 * 8601, and a list or an object as JSON. The range lies in the record itself, or else in a buffer
 * of copies that the next record overwrites. A typed format may give an integer or a time as it is,
 * which is spelled only if its range is asked for.
 *
 * <p>It may also have a row for each of many records in one array. Slots are those of the selected
 * row.
 */
public final class Values {
  /** The record does not have the field. */
  public static final int MISSING = 0;

  /** JSON's null or an empty CSV cell. */
  public static final int NULL = 1;

  /** A JSON string or a CSV cell. */
  public static final int TEXT = 2;

  /** A JSON number, true or false. */
  public static final int LITERAL = 3;

  public static final int ARRAY = 4;
  public static final int OBJECT = 5;

  /** A string or a cell that is no text. Two such values would else read as one. */
  public static final int NOT_UTF8 = 6;

  public static final String NOT_UTF8_FAULT =
      "which is not UTF-8 text; set input.encoding, or save the data as UTF-8";

  public static final int LONGEST_HELD_CHARS = Limits.VALUE_BYTES / 3;

  private static final int COPIED = 8;
  private static final int TIME = 16;
  private static final int UTC = 32;
  private static final int HELD = 64;
  private static final int STAMP = 2 * HELD;
  private static final int LAST_STAMP = 1 << 20;
  private static final int UNSPELLED = -1;

  /** For each slot its kind plus the stamp of the record that set it, its start and its end. */
  private int[] spans;

  /** For each slot that is held, its integer or its seconds; its nanoseconds; and its text. */
  private long[] numbers;

  private int[] nanos;
  private byte[][] spellings;

  private @Nullable String[] texts;
  private final int slots;

  /** The slots in the rows before the selected one. */
  private int first;

  private byte[] record = {};
  private byte[] copies = new byte[256];
  private int copiedBytes;
  private int stamp;
  private boolean nonScalars;

  public Values(int slots) {
    this.slots = slots;
    texts = new String[slots];
    spans = new int[3 * slots];
    numbers = new long[slots];
    nanos = new int[slots];
    spellings = new byte[slots][];
  }

  /** Makes room for this many rows, and keeps what is in them. */
  public void makeRows(int rows) {
    spans = Arrays.copyOf(spans, 3 * slots * rows);
    numbers = Arrays.copyOf(numbers, slots * rows);
    nanos = Arrays.copyOf(nanos, slots * rows);
    spellings = Arrays.copyOf(spellings, slots * rows);
    texts = Arrays.copyOf(texts, slots * rows);
  }

  /**
   * Exchanges the rows with those of flat values that have as many slots. Each keeps its copies.
   */
  public void swap(Values other) {
    Values mine = new Values(0);
    mine.takeRows(this);
    takeRows(other);
    other.takeRows(mine);
  }

  private void takeRows(Values other) {
    spans = other.spans;
    numbers = other.numbers;
    nanos = other.nanos;
    spellings = other.spellings;
    texts = other.texts;
    record = other.record;
    stamp = other.stamp;
    first = other.first;
  }

  public void selectRow(int row) {
    first = row * slots;
  }

  /** Whether each field is null, missing, or a scalar that is no copy. */
  public boolean isFlat() {
    return !nonScalars && copiedBytes == 0;
  }

  /**
   * Fills a row from values that are {@link #isFlat flat}, lie in the same array and have no more
   * slots.
   */
  public void copyRow(int row, Values other) {
    int[] from = other.spans;
    int[] to = spans;
    for (int slot = 0; slot < other.slots; slot++) {
      int source = other.first + slot;
      int target = row * slots + slot;
      int flags = Math.max(from[3 * source] - other.stamp, MISSING);
      to[3 * target] = stamp + flags;
      to[3 * target + 1] = from[3 * source + 1];
      to[3 * target + 2] = from[3 * source + 2];
      if (flags >= HELD) {
        to[3 * target + 2] = UNSPELLED;
        numbers[target] = other.numbers[source];
        nanos[target] = other.nanos[source];
        if (flags == (TEXT | HELD)) {
          texts[target] = other.texts[source];
        }
      }
    }
  }

  /** Makes every field missing. The record's array is borrowed until the next call. */
  public void reset(byte[] record) {
    // Records mostly share an array, and storing a reference costs the collector's barrier.
    if (this.record != record) {
      this.record = record;
    }
    copiedBytes = 0;
    nonScalars = false;
    stamp += STAMP;
    if (stamp == LAST_STAMP) {
      Arrays.fill(spans, 0);
      stamp = 0;
    }
  }

  /** Points a slot at a range of the record. */
  public void set(int slot, int kind, int start, int end) {
    spans[3 * (first + slot)] = stamp + kind;
    spans[3 * (first + slot) + 1] = start;
    spans[3 * (first + slot) + 2] = end;
  }

  /** The same for an array, an object or what is not UTF-8. */
  public void setNonScalar(int slot, int kind, int start, int end) {
    set(slot, kind, start, end);
    nonScalars = true;
  }

  /** Sets a slot to a {@link #LITERAL}. */
  public void setInteger(int slot, long value) {
    set(slot, LITERAL | HELD, 0, UNSPELLED);
    numbers[first + slot] = value;
  }

  /** The same in each of the first {@code count} rows, from an array's place {@code from} on. */
  public void setIntegers(int slot, long[] values, int from, int count) {
    int flags = stamp + (LITERAL | HELD);
    for (int row = 0, place = slot; row < count; row++, place += slots) {
      spans[3 * place] = flags;
      spans[3 * place + 1] = 0;
      spans[3 * place + 2] = UNSPELLED;
      numbers[place] = values[from + row];
    }
  }

  /** Sets a slot to a {@link #TEXT} that {@link #isTime}: an instant, or else a local time. */
  public void setTime(int slot, long epochSecond, int nanoOfSecond, boolean inUtc) {
    set(slot, TEXT | TIME | HELD | (inUtc ? UTC : 0), 0, UNSPELLED);
    numbers[first + slot] = epochSecond;
    nanos[first + slot] = nanoOfSecond;
  }

  /** Sets a slot to a {@link #TEXT} of at most {@link #LONGEST_HELD_CHARS}. */
  public void setText(int slot, String text) {
    set(slot, TEXT | HELD, 0, UNSPELLED);
    texts[first + slot] = text;
  }

  /** What was given to {@link #setText}, or null if the slot was set otherwise. */
  public @Nullable String heldText(int slot) {
    return spans[3 * (first + slot)] - stamp == (TEXT | HELD) ? texts[first + slot] : null;
  }

  /** Whether the slot was given to {@link #setInteger}. */
  public boolean holdsInteger(int slot) {
    return spans[3 * (first + slot)] - stamp == (LITERAL | HELD);
  }

  public long integer(int slot) {
    return numbers[first + slot];
  }

  /**
   * The value of a scalar that is a positive integer as one is usually written: digits alone, the
   * first of them not zero. Else zero or less, as it may also be for over 18 digits.
   */
  public long positive(int slot) {
    return positiveAt(first + slot);
  }

  /** The same for each of the first {@code count} of these rows. */
  public void positives(int slot, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      into[i] = positiveAt(rows[i] * slots + slot);
    }
  }

  /**
   * For each of the first {@code count} of these rows, a scalar's start and end in the {@link
   * #record}, in a word's high and low half. Zero if it does not lie there.
   */
  public void ranges(int slot, int[] rows, int count, long[] into) {
    for (int i = 0; i < count; i++) {
      int at = 3 * (rows[i] * slots + slot);
      into[i] = isPlainRange(spans[at] - stamp) ? (long) spans[at + 1] << 32 | spans[at + 2] : 0;
    }
  }

  private static boolean isPlainRange(int flags) {
    return flags == TEXT || flags == LITERAL;
  }

  private long positiveAt(int place) {
    int flags = spans[3 * place] - stamp;
    if (isPlainRange(flags)) {
      int start = spans[3 * place + 1];
      int end = spans[3 * place + 2];
      return end - start > 18 || start == end || record[start] == '0'
          ? 0
          : ByteScan.digits(record, start, end);
    }
    return flags == (LITERAL | HELD) ? numbers[place] : 0;
  }

  /** Whether the slot was given to {@link #setTime}. */
  public boolean holdsTime(int slot) {
    return spans[3 * (first + slot)] - stamp >= (HELD | TIME);
  }

  public boolean isInUtc(int slot) {
    return (spans[3 * (first + slot)] & UTC) != 0;
  }

  public long epochSecond(int slot) {
    return numbers[first + slot];
  }

  public int nanoOfSecond(int slot) {
    return nanos[first + slot];
  }

  /** Makes a slot that holds text {@link #NOT_UTF8} if it is not. */
  public void checkUtf8(int slot) {
    if (!ByteScan.isUtf8(bytes(slot), start(slot), end(slot))) {
      spans[3 * (first + slot)] += NOT_UTF8 - TEXT;
      nonScalars = true;
    }
  }

  /** False if every field is null, missing or a scalar, and no copy is too long for a group. */
  public boolean mayHaveOddShapes() {
    return nonScalars || copiedBytes > Limits.VALUE_BYTES;
  }

  /** Whether the field is null, missing, or a scalar that is not too long for a group. */
  public boolean isShort(int slot) {
    return isNull(slot)
        || (isScalar(slot)
            && (spans[3 * (first + slot)] - stamp >= HELD
                || end(slot) - start(slot) <= Limits.VALUE_BYTES));
  }

  /** Whether the field is {@link #TEXT} or a {@link #LITERAL}. */
  public boolean isScalar(int slot) {
    return !isNull(slot) && (!nonScalars || kind(slot) <= LITERAL);
  }

  /**
   * Starts a value of at most {@code length} bytes, which the caller writes into {@link #bytes}
   * from {@link #start} and closes with {@link #endCopy}.
   */
  public void beginCopy(int slot, int length) {
    copies = ByteArrays.grow(copies, copiedBytes + length);
    set(slot, TEXT | COPIED, copiedBytes, copiedBytes);
  }

  public void endCopy(int slot, int kind, int end) {
    set(slot, kind | COPIED, start(slot), end);
    nonScalars |= kind > LITERAL;
    copiedBytes = end;
  }

  /** Sets a slot to a copy of {@code [from, to)}. */
  public void copy(int slot, int kind, byte[] bytes, int from, int to) {
    beginCopy(slot, to - from);
    System.arraycopy(bytes, from, copies, copiedBytes, to - from);
    endCopy(slot, kind, copiedBytes + to - from);
  }

  /** Sets a slot that is missing to a copy of another record's. */
  public void copy(int slot, Values other, int otherSlot) {
    int kind = other.kind(otherSlot);
    if (kind == NULL) {
      set(slot, NULL, 0, 0);
    } else if (other == this && isPlainRange(spans[3 * (first + otherSlot)] - stamp)) {
      set(slot, kind, start(otherSlot), end(otherSlot));
    } else if (other.holdsInteger(otherSlot)) {
      setInteger(slot, other.integer(otherSlot));
    } else if (other.holdsTime(otherSlot)) {
      setTime(
          slot, other.integer(otherSlot), other.nanoOfSecond(otherSlot), other.isInUtc(otherSlot));
    } else if (kind != MISSING) {
      copy(slot, kind, other.bytes(otherSlot), other.start(otherSlot), other.end(otherSlot));
      if (other.isTime(otherSlot)) {
        markTime(slot);
      }
    }
  }

  /**
   * Says of a copy that its format typed it as a time, so that it is ISO 8601 whatever the job
   * states.
   */
  public void markTime(int slot) {
    spans[3 * (first + slot)] |= TIME;
  }

  public boolean isTime(int slot) {
    return (Math.max(spans[3 * (first + slot)] - stamp, MISSING) & TIME) != 0;
  }

  public int kind(int slot) {
    return Math.max(spans[3 * (first + slot)] - stamp, MISSING) & (COPIED - 1);
  }

  /** Whether the field is null or missing; if so it has no range. */
  public boolean isNull(int slot) {
    return spans[3 * (first + slot)] - stamp <= NULL;
  }

  public byte[] record() {
    return record;
  }

  /** The array that holds the slot's range. */
  public byte[] bytes(int slot) {
    int flags = spans[3 * (first + slot)] - stamp;
    return flags < COPIED ? record : flags < HELD ? copies : spelling(slot);
  }

  private byte[] spelling(int slot) {
    if (spans[3 * (first + slot) + 2] == UNSPELLED) {
      String text =
          holdsTime(slot)
              ? spellTime(slot)
              : holdsInteger(slot)
                  ? Long.toString(integer(slot))
                  : requireNonNull(texts[first + slot]);
      spellings[first + slot] = text.getBytes(UTF_8);
      spans[3 * (first + slot) + 2] = spellings[first + slot].length;
    }
    return spellings[first + slot];
  }

  private String spellTime(int slot) {
    String instant = Instant.ofEpochSecond(numbers[first + slot], nanos[first + slot]).toString();
    return isInUtc(slot) ? instant : instant.substring(0, instant.length() - 1);
  }

  public int start(int slot) {
    return spans[3 * (first + slot) + 1];
  }

  public int end(int slot) {
    int end = spans[3 * (first + slot) + 2];
    return end != UNSPELLED ? end : spelling(slot).length;
  }

  /** The value as a message shows it. */
  public String quote(int slot) {
    return ByteScan.quote(bytes(slot), start(slot), end(slot));
  }
}
