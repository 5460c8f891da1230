package io.headcount.cli.dashboard.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows as RocksDB entries. They never outlive the process, so the layout has no version.
 *
 * <pre>
 * key    metric i32, window end i64 (sign flipped), level i32, texts, rank i32
 * value  window start i64, window end i64, rank i32, flags u8, group texts, value texts
 * texts  each as its UTF-8 and 0xFD, or 0xFE for null; then 0xFF
 * </pre>
 *
 * Keys so sort by metric, window and level, and a ranking's rows by rank.
 */
final class RowBytes {
  private static final byte END_OF_TEXT = (byte) 0xFD;
  private static final byte NULL = (byte) 0xFE;
  private static final byte END_OF_LIST = (byte) 0xFF;
  private static final int FINAL = 1;
  private static final int PARTIAL = 2;
  private static final int FIXED_BYTES = 24;

  private RowBytes() {}

  /** The bytes that open the keys of one level's rows in one window. */
  static byte[] prefix(int metric, long windowEnd, int level) {
    return ByteBuffer.allocate(16)
        .putInt(metric)
        .putLong(windowEnd ^ Long.MIN_VALUE)
        .putInt(level)
        .array();
  }

  static byte[] key(RowKey key) {
    ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + maxBytes(key.values()));
    out.put(prefix(key.metric(), key.windowEnd(), key.level()));
    putTexts(key.values(), out);
    return written(out.putInt(key.rank()));
  }

  static byte[] value(StoredRow row) {
    ByteBuffer out =
        ByteBuffer.allocate(FIXED_BYTES + maxBytes(row.group()) + maxBytes(row.values()));
    out.putLong(row.window().start()).putLong(row.window().end()).putInt(row.rank());
    out.put((byte) ((row.isFinal() ? FINAL : 0) | (row.partial() ? PARTIAL : 0)));
    putTexts(row.group(), out);
    putTexts(row.values(), out);
    return written(out);
  }

  static StoredRow row(byte[] value) {
    ByteBuffer in = ByteBuffer.wrap(value);
    Window window = new Window(in.getLong(), in.getLong());
    int rank = in.getInt();
    int flags = in.get();
    return new StoredRow(
        window,
        texts(value, in),
        texts(value, in),
        rank,
        (flags & FINAL) != 0,
        (flags & PARTIAL) != 0);
  }

  private static int maxBytes(List<@Nullable String> texts) {
    int bytes = 1;
    for (String text : texts) {
      bytes += text == null ? 1 : 3 * text.length() + 1;
    }
    return bytes;
  }

  private static void putTexts(List<@Nullable String> texts, ByteBuffer out) {
    for (String text : texts) {
      if (text == null) {
        out.put(NULL);
      } else {
        out.put(text.getBytes(UTF_8)).put(END_OF_TEXT);
      }
    }
    out.put(END_OF_LIST);
  }

  private static List<@Nullable String> texts(byte[] bytes, ByteBuffer in) {
    List<@Nullable String> texts = new ArrayList<>();
    int start = in.position();
    for (byte next = in.get(); next != END_OF_LIST; next = in.get()) {
      if (next == NULL || next == END_OF_TEXT) {
        texts.add(next == NULL ? null : new String(bytes, start, in.position() - 1 - start, UTF_8));
        start = in.position();
      }
    }
    return texts;
  }

  private static byte[] written(ByteBuffer out) {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }
}
