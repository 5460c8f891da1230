package io.headcount.internal.wire;

import java.nio.ByteBuffer;

/** Reads the numbers that {@link ByteWriter} writes. */
public final class Varints {
  private Varints() {}

  public static long read(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public static int readInt(ByteBuffer in) {
    return Math.toIntExact(read(in));
  }

  public static long readSigned(ByteBuffer in) {
    long zigzag = read(in);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** Moves past a length and that many bytes, and returns where in the array they start. */
  public static int skipSized(ByteBuffer in) {
    int length = readInt(in);
    int start = in.position();
    in.position(start + length);
    return start;
  }
}
