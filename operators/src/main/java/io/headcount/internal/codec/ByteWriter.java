package io.headcount.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.state.IdSet;
import io.headcount.state.IdSetFormat;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A buffer that grows as it is written. */
public final class ByteWriter {
  private static final int MAX_VARINT_BYTES = 10;

  /** Up to here a loop beats the JVM's copy, whose masked stores stall the reads that follow. */
  private static final int SHORT_COPY_BYTES = 24;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private byte[] array = new byte[64];
  private ByteBuffer view = ByteBuffer.wrap(array);
  private int size;

  /** Writes seven bits a byte, lowest first; see {@link ByteReader}. */
  public ByteWriter varint(long value) {
    reserve(MAX_VARINT_BYTES);
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      array[size++] = (byte) (value | 0x80);
    }
    array[size++] = (byte) value;
    return this;
  }

  /** Writes a number that may be negative; see {@link ByteReader#readSigned}. */
  public ByteWriter signed(long value) {
    return varint((value << 1) ^ (value >> 63));
  }

  public ByteWriter bytes(byte[] bytes, int offset, int length) {
    reserve(length);
    if (length <= SHORT_COPY_BYTES) {
      for (int i = 0; i < length; i++) {
        array[size + i] = bytes[offset + i];
      }
    } else {
      System.arraycopy(bytes, offset, array, size, length);
    }
    size += length;
    return this;
  }

  /** Writes a field's value, as in a {@link GroupKey}. */
  public ByteWriter value(@Nullable String text) {
    if (text == null) {
      return varint(0);
    }
    int length = text.length();
    if (length <= SHORT_COPY_BYTES) {
      reserve(1 + length);
      int bits = 0;
      for (int i = 0; i < length; i++) {
        bits |= text.charAt(i);
        array[size + 1 + i] = (byte) text.charAt(i);
      }
      if (bits < 0x80) {
        array[size] = (byte) (length + 1);
        size += 1 + length;
        return this;
      }
    }
    byte[] utf8 = text.getBytes(UTF_8);
    return varint(utf8.length + 1L).bytes(utf8, 0, utf8.length);
  }

  /** Writes the length and then the bytes. */
  public ByteWriter sized(byte[] bytes, int offset, int length) {
    if (length > SHORT_COPY_BYTES || offset + SHORT_COPY_BYTES > bytes.length) {
      return varint(length).bytes(bytes, offset, length);
    }
    // Copying too much spares the processor a guess at the length.
    reserve(1 + SHORT_COPY_BYTES);
    array[size] = (byte) length;
    for (int i = 0; i < SHORT_COPY_BYTES; i += Long.BYTES) {
      WORDS.set(array, size + 1 + i, (long) WORDS.get(bytes, offset + i));
    }
    size += 1 + length;
    return this;
  }

  /** Writes a set in {@link IdSetFormat}. */
  public ByteWriter ids(IdSet ids) {
    reserve(IdSetFormat.maxBytes(ids));
    IdSetFormat.write(ids, view.position(size));
    size = view.position();
    return this;
  }

  /** Writes the set of unsorted ids, which may repeat and are reordered. */
  public ByteWriter ids(long[] ids, int from, int to) {
    reserve(IdSetFormat.maxBytes(to - from));
    IdSetFormat.write(ids, from, to, view.position(size));
    size = view.position();
    return this;
  }

  /** Writes the length of the text's UTF-8, and then that. */
  public ByteWriter text(String text) {
    byte[] utf8 = text.getBytes(UTF_8);
    return sized(utf8, 0, utf8.length);
  }

  /** Writes a list whose values may be null. */
  public ByteWriter texts(List<? extends @Nullable String> texts) {
    varint(texts.size());
    texts.forEach(this::value);
    return this;
  }

  /** Writes a time for each name. */
  public void times(Map<String, Long> times) {
    varint(times.size());
    times.forEach((name, millis) -> text(name).signed(millis));
  }

  public int size() {
    return size;
  }

  /** The backing array, whose first {@link #size} bytes are valid until the next write. */
  public byte[] array() {
    return array;
  }

  public ByteWriter clear() {
    size = 0;
    return this;
  }

  /** Returns a copy of what was written, and starts again. */
  public byte[] take() {
    byte[] written = Arrays.copyOf(array, size);
    size = 0;
    return written;
  }

  private void reserve(int bytes) {
    if (array.length - size < bytes) {
      grow(bytes);
    }
  }

  private void grow(int bytes) {
    array = Arrays.copyOf(array, Math.max(Math.addExact(size, bytes), array.length * 2));
    view = ByteBuffer.wrap(array);
  }
}
