package io.headcount.job.connector.format.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.job.event.record.ByteScan;
import org.jspecify.annotations.Nullable;

/** The texts that a column's values choose from, by their codes. */
public final class TextDictionary {
  final byte[] bytes;

  /** The start and the end of each text, in a word's high and low half. */
  private final long[] ranges;

  final int longest;
  private final boolean isUtf8;

  /** Made as the task's thread needs them. */
  private final @Nullable String[] strings;

  /** Neither array may change afterwards. */
  public TextDictionary(byte[] bytes, long[] ranges) {
    this.bytes = bytes;
    this.ranges = ranges;
    strings = new String[ranges.length];
    int most = 0;
    boolean isGood = true;
    for (int code = 0; code < ranges.length; code++) {
      most = Math.max(most, end(code) - start(code));
      isGood = isGood && ByteScan.isUtf8(bytes, start(code), end(code));
    }
    longest = most;
    isUtf8 = isGood;
  }

  /** Whether a block of so many records should copy all of it, rather than each record's text. */
  public boolean serves(int rows) {
    return isUtf8 && bytes.length <= 64L * rows;
  }

  int start(int code) {
    return (int) (ranges[code] >>> 32);
  }

  int end(int code) {
    return (int) ranges[code];
  }

  String string(int code) {
    String text = strings[code];
    if (text == null) {
      // A group is found quickest by the same string as in the dictionary before.
      text = new String(bytes, start(code), end(code) - start(code), UTF_8).intern();
      strings[code] = text;
    }
    return text;
  }
}
