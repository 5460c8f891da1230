package io.headcount.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteWriterTest {
  @Test
  void aSizedRangeIsItsLengthAndItsBytesWhereverItLies() {
    byte[] bytes = new byte[140];
    new Random(1).nextBytes(bytes);
    ByteWriter sized = new ByteWriter();
    ByteWriter inParts = new ByteWriter();
    for (int offset = 0; offset <= bytes.length; offset++) {
      for (int length = 0; offset + length <= bytes.length; length++) {
        sized.sized(bytes, offset, length);
        inParts.varint(length).bytes(bytes, offset, length);
      }
    }
    assertThat(sized.take()).isEqualTo(inParts.take());
  }
}
