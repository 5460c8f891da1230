package io.headcount.job.connector.format.protobuf;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;

/**
 * One decoder for all the ranges that follow each other in an array, as a fetch's messages do. It
 * reads to the array's end, so the caller checks a range's own end.
 */
final class MovingDecoder {
  private byte[] bytes = {};
  private CodedInputStream in = CodedInputStream.newInstance(bytes);

  /** A decoder of just this range. Its count of bytes read is its place in the array. */
  static CodedInputStream of(byte[] bytes, int from, int to) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(bytes, 0, to);
    in.skipRawBytes(from);
    return in;
  }

  /** The same up to the array's end. It lasts until the next call. */
  @SuppressWarnings("ReferenceEquality")
  CodedInputStream at(byte[] bytes, int from) throws IOException {
    int gap = from - in.getTotalBytesRead();
    if (bytes == this.bytes && gap >= 0) {
      in.skipRawBytes(gap);
    } else {
      in = of(bytes, from, bytes.length);
      this.bytes = bytes;
    }
    return in;
  }
}
