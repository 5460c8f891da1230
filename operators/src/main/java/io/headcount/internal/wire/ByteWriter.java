package io.headcount.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** A buffer that grows as it is written. */
public final class ByteWriter {
  private ByteBuffer buffer = ByteBuffer.allocate(64);

  /** The buffer, with room for this many more bytes. Valid until the next call. */
  public ByteBuffer reserve(int bytes) {
    if (buffer.remaining() < bytes) {
      int capacity = Math.max(Math.addExact(size(), bytes), buffer.capacity() * 2);
      buffer = ByteBuffer.allocate(capacity).put(buffer.flip());
    }
    return buffer;
  }

  /** Writes seven bits a byte, lowest first; see {@link Varints}. */
  public ByteWriter varint(long value) {
    ByteBuffer out = reserve(10);
    for (; (value & ~0x7FL) != 0; value >>>= 7) {
      out.put((byte) (value | 0x80));
    }
    out.put((byte) value);
    return this;
  }

  /** Writes a number that may be negative; see {@link Varints#readSigned}. */
  public ByteWriter signed(long value) {
    return varint((value << 1) ^ (value >> 63));
  }

  public ByteWriter bytes(byte[] bytes, int offset, int length) {
    reserve(length).put(bytes, offset, length);
    return this;
  }

  /** Writes the length and then the bytes. */
  public ByteWriter sized(byte[] bytes, int offset, int length) {
    return varint(length).bytes(bytes, offset, length);
  }

  public int size() {
    return buffer.position();
  }

  /** The backing array, whose first {@link #size} bytes are valid until the next write. */
  public byte[] array() {
    return buffer.array();
  }

  public ByteWriter clear() {
    buffer.clear();
    return this;
  }

  /** Returns a copy of what was written, and starts again. */
  public byte[] take() {
    byte[] written = Arrays.copyOf(array(), size());
    clear();
    return written;
  }
}
