package io.headcount.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Short keys are read a word at a time, together with whatever follows them. */
class KeyTableTest {
  @Test
  void theBytesAroundAKeyChangeNeitherItsHashNorWhatItEquals() {
    Random random = new Random(1);
    for (int length = 0; length <= 40; length++) {
      for (int after = 0; after <= Long.BYTES; after++) {
        int end = 3 + length;
        byte[] one = new byte[end + after];
        byte[] other = new byte[length + Long.BYTES];
        random.nextBytes(one);
        random.nextBytes(other);
        System.arraycopy(one, 3, other, 0, length);

        assertThat(KeyTable.hash(one, 3, length))
            .isEqualTo(KeyTable.hash(Arrays.copyOf(other, length), 0, length));
        assertThat(KeyTable.equal(one, 3, end, other, 0, length)).isTrue();
        assertThat(KeyTable.equal(one, 3, end, other, 0, length + 1)).isFalse();
        for (int at = 0; at < length; at++) {
          other[at]++;
          assertThat(KeyTable.equal(one, 3, end, other, 0, length)).isFalse();
          other[at]--;
        }
      }
    }
  }
}
