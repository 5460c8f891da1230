package io.headcount.job.connector.format.typed;

import io.headcount.job.event.record.ByteScan;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/**
 * Reads the varints and little-endian numbers of Avro and Protobuf from a range of bytes. Their
 * libraries' decoders allocate for each message, which left both slower than JSON.
 */
public final class WireCursor {
  private byte[] bytes = {};
  private int at;
  private int end;

  @SuppressWarnings("ReferenceEquality") // Skips the collector's barrier on a needless store.
  public WireCursor point(byte[] bytes, int from, int to) {
    if (this.bytes != bytes) {
      this.bytes = bytes;
    }
    at = from;
    end = to;
    return this;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int position() {
    return at;
  }

  public int remaining() {
    return end - at;
  }

  /** What remains, as an array of just that. It may be the cursor's own. */
  public byte[] rest() {
    return remaining() == bytes.length ? bytes : Arrays.copyOfRange(bytes, at, end);
  }

  public long varint() throws IOException {
    return at < end && bytes[at] >= 0 ? bytes[at++] : longVarint();
  }

  public long zigzag() throws IOException {
    long value = varint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** A number of one to eight bytes, unsigned. */
  public long fixed(int length) throws IOException {
    return ByteScan.paddedWord(bytes, pass(length)) & (-1L >>> (64 - 8 * length));
  }

  /** Passes some bytes, and returns where they start. */
  public int pass(long length) throws IOException {
    if (length < 0 || length > end - at) {
      throw new EOFException("a value has %d bytes of the %d left".formatted(length, end - at));
    }
    at += (int) length;
    return at - (int) length;
  }

  /** Up to eight bytes are packed at once, by halving the gaps between their sevens of bits. */
  private long longVarint() throws IOException {
    long word = at + Long.BYTES <= bytes.length ? ByteScan.word(bytes, at) : -1;
    long stops = ~word & ByteScan.TOPS;
    int length = Long.numberOfTrailingZeros(stops) / 8 + 1;
    if (stops == 0 || length > end - at) {
      return byteByByte();
    }
    at += length;
    word &= stops ^ (stops - 1);
    word = (word & 0x007f007f007f007fL) | ((word & 0x7f007f007f007f00L) >>> 1);
    word = (word & 0x00003fff00003fffL) | ((word & 0x3fff00003fff0000L) >>> 2);
    return (word & 0x000000000fffffffL) | ((word & 0x0fffffff00000000L) >>> 4);
  }

  private long byteByByte() throws IOException {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw new EOFException("a number has no end");
  }
}
