package io.headcount.job.connector.format.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.job.event.record.ByteScan;
import io.headcount.job.event.record.NamedFields;
import io.headcount.job.event.record.Values;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** The named values of some records: integers and times as they are, and others in one text. */
final class RowBuffer {
  /** A kind beside those of {@link Values}: text that is known to be ISO 8601. */
  static final int DATE = Values.NOT_UTF8 + 1;

  /** The words of a value. */
  static final int WORDS = 2;

  private static final int BATCH_BYTES = 1 << 20;

  // The kinds that have no text.
  private static final int INTEGER = DATE + 1;
  private static final int INSTANT = DATE + 2;
  private static final int LOCAL_TIME = DATE + 3;

  final TextBuffer text = new TextBuffer();

  /**
   * Two words for each value. The first has a time's nanoseconds, the slot and the kind, in 32, 28
   * and 4 bits. The second is an integer, a time's seconds, or the start and the end of the text.
   */
  private long[] words = new long[32];

  private int size;

  /** Where the next value goes. The values of a record lie between two of these. */
  int mark() {
    return size;
  }

  /** Whether it holds as much as a batch should. */
  boolean isFull() {
    return text.size + (long) Long.BYTES * size >= BATCH_BYTES;
  }

  void clear() {
    truncate(0, 0);
    if (text.bytes.length > 2 * BATCH_BYTES) {
      text.bytes = new byte[BATCH_BYTES];
    }
  }

  void truncate(int mark, int textSize) {
    size = mark;
    text.size = textSize;
  }

  /** Makes the text from {@code start} on a value. */
  void addText(int slot, int kind, int start) {
    addRange(slot, kind, start, text.size);
  }

  void addRange(int slot, int kind, int start, int end) {
    add(slot, kind, 0, (long) start << 32 | end);
  }

  /** Adds the value at a mark once more. */
  void repeat(int at) {
    add(slot(words[at]), kind(words[at]), high(words[at]), words[at + 1]);
  }

  /** The longest text among the values between two marks. */
  int longest(int from, int to) {
    int longest = 0;
    for (int at = from; at < to; at += WORDS) {
      if (kind(words[at]) <= DATE) {
        longest = Math.max(longest, (int) words[at + 1] - high(words[at + 1]));
      }
    }
    return longest;
  }

  void addInteger(int slot, long value) {
    add(slot, INTEGER, 0, value);
  }

  void addTime(int slot, long epochSecond, long nanos, boolean inUtc) {
    add(slot, inUtc ? INSTANT : LOCAL_TIME, nanos, epochSecond);
  }

  private void add(int slot, int kind, long nanos, long value) {
    if (size + WORDS > words.length) {
      words = LongArrays.grow(words, size + WORDS);
    }
    words[size] = nanos << 32 | (long) slot << 4 | kind;
    words[size + 1] = value;
    size += WORDS;
  }

  /** Points slots at a record's values, where {@code into} has this text as its record. */
  void lend(int from, int to, Values into) {
    for (int at = from; at < to; at += WORDS) {
      long head = words[at];
      long value = words[at + 1];
      if (kind(head) == INTEGER) {
        into.setInteger(slot(head), value);
      } else if (kind(head) <= Values.LITERAL) {
        into.set(slot(head), kind(head), high(value), (int) value);
      } else if (kind(head) >= DATE) {
        copy(head, value, into);
      } else {
        into.setNonScalar(slot(head), kind(head), high(value), (int) value);
      }
    }
  }

  /** Whether {@link #lend} leaves the values {@link Values#isFlat flat}. */
  boolean isFlat(int from, int to) {
    boolean isFlat = true;
    for (int at = from; at < to; at += WORDS) {
      isFlat &= kind(words[at]) <= Values.LITERAL || kind(words[at]) > DATE;
    }
    return isFlat;
  }

  /** Copies all the values. */
  void copy(Values into) {
    for (int at = 0; at < size; at += WORDS) {
      copy(words[at], words[at + 1], into);
    }
  }

  private void copy(long head, long value, Values into) {
    int slot = slot(head);
    switch (kind(head)) {
      case INTEGER -> into.setInteger(slot, value);
      case INSTANT, LOCAL_TIME -> into.setTime(slot, value, high(head), kind(head) == INSTANT);
      case Values.NULL -> into.set(slot, Values.NULL, 0, 0);
      case DATE -> {
        into.copy(slot, Values.TEXT, text.bytes, high(value), (int) value);
        into.markTime(slot);
      }
      default -> into.copy(slot, kind(head), text.bytes, high(value), (int) value);
    }
  }

  /** A record's values as a JSON object, by their paths. */
  String show(int from, int to, NamedFields fields, int mostBytes) {
    RowBuffer shown = new RowBuffer();
    RowWriter json = new RowWriter();
    json.beginBare(shown);
    for (var field : fields.slots().entrySet()) {
      for (int at = from; at < to; at += WORDS) {
        if (slot(words[at]) == field.getValue()) {
          json.field(WantedFields.ALL, field.getKey().getBytes(UTF_8));
          write(words[at], words[at + 1], json);
        }
      }
    }
    shown.text.add('}');
    return "{" + ByteScan.text(shown.text.bytes, 0, Math.min(shown.text.size, mostBytes));
  }

  private void write(long head, long value, RowWriter out) {
    switch (kind(head)) {
      case INTEGER -> out.integer(value);
      case INSTANT, LOCAL_TIME -> out.instant(value, high(head), kind(head) == INSTANT);
      default -> out.spelled(kind(head), text.bytes, high(value), (int) value - high(value));
    }
  }

  private static int kind(long head) {
    return (int) head & 15;
  }

  private static int slot(long head) {
    return (int) head >>> 4;
  }

  private static int high(long word) {
    return (int) (word >>> 32);
  }
}
