package io.headcount.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FormatsTest {
  @ParameterizedTest
  @EnumSource
  void membersSurviveAtEveryEdge(Format format) throws Exception {
    for (long base : new long[] {0, (1L << 31) - 20, (1L << 32) - 20, Long.MAX_VALUE - 20}) {
      for (int size : new int[] {0, 1, 32, 33, 600, 4095, 4096, 4097, 20_000}) {
        assertRoundTrip(format, LongStream.range(0, size).map(n -> base + 2 * n));
        assertRoundTrip(format, LongStream.range(0, size).map(n -> base + n / 4 * 7 + n % 4));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void damagedBytesGiveASoundSetOrAnIoException(Format format) {
    Random random = new Random(format.name().length());
    for (int sample = 0; sample < 40; sample++) {
      long[] ids = Samples.draw(random, Samples.base(random));
      byte[] good = format.write(IdSet.of(fit(format, Arrays.stream(ids))));
      for (int round = 0; round < 40; round++) {
        byte[] cut = Arrays.copyOf(good, random.nextInt(good.length));
        assertThatIOException().isThrownBy(() -> format.read(cut));

        byte[] bad = good.clone();
        for (int flips = random.nextInt(3); flips >= 0; flips--) {
          int reach = random.nextInt(4) == 0 ? bad.length : Math.min(bad.length, 40);
          bad[random.nextInt(reach)] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
        }
        assertSoundOrRefused(format, bad);
      }
      assertThatIOException().isThrownBy(() -> format.read(Arrays.copyOf(good, good.length + 1)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PORTABLE_32", "CLICKHOUSE_32"})
  void aWideIdIsRefusedNotWrapped(Format format) {
    for (String ids : List.of("1,4294967297", "1-100,4294967297")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> format.write(IdSet.of(Samples.parse(ids))))
          .withMessageContaining("4294967297");
    }
  }

  @Test
  void anUnsortedContainerIsRefused() {
    byte[] twoThenOne = HexFormat.of().parseHex("3a30000001000000000001001000000002000100");
    assertThatIOException()
        .isThrownBy(() -> PortableFormat.read32(twoThenOne))
        .withMessageContaining("unsorted");
  }

  @Test
  void aHeaderWithRunFlagsButNoRunsIsRead() throws Exception {
    byte[] bytes = HexFormat.of().parseHex("3b300000000000010001000200");
    assertThat(PortableFormat.read32(bytes).toArray()).containsExactly(1, 2);
  }

  @Test
  void a64BitBitmapThatStartsLikeA32BitOneIsRead() throws Exception {
    IdSet set = IdSet.of(LongStream.range(0, 12_346).map(n -> n << 32).toArray());
    assertThat(PortableFormat.read(PortableFormat.write64(set))).isEqualTo(set);
  }

  @Test
  void aNewerVersionIsNamed() {
    assertThatIOException()
        .isThrownBy(() -> IdSetFormat.fromBytes(new byte[] {2, 1}))
        .withMessageContaining("version 2");
  }

  @Test
  void setsFollowOneAnotherInABufferOfAnyOrder() throws Exception {
    Random random = new Random(1);
    ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 22);
    List<IdSet> sets = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      long[] ids = Samples.draw(random, Samples.base(random));
      int from = ids.length / 3;
      sets.add(IdSet.of(Arrays.copyOfRange(ids, from, ids.length)));
      IdSetFormat.write(sets.get(i), buffer);
      IdSetFormat.write(ids, from, ids.length, buffer);
    }
    assertThat(buffer.order()).isEqualTo(ByteOrder.BIG_ENDIAN);
    ByteBuffer skipping = buffer.flip().duplicate();
    buffer.order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < 2 * sets.size(); i++) {
      assertThat(IdSetFormat.read(buffer)).isEqualTo(sets.get(i / 2));
      IdSetFormat.skip(skipping);
      assertThat(skipping.position()).isEqualTo(buffer.position());
    }
    assertThat(buffer.hasRemaining()).isFalse();
  }

  @Test
  void storedSizeFollowsDensity() {
    Random random = new Random(1);
    IdSet dense = IdSet.of(random.longs(1_000_000, 0, 50_000_000).toArray());
    IdSet sparse = IdSet.of(random.longs(200_000).toArray());
    assertThat(IdSetFormat.toBytes(dense)).hasSizeLessThan((int) (2.1 * (int) dense.size()));
    assertThat(IdSetFormat.toBytes(sparse)).hasSizeLessThan(8 * 200_000 + 8);

    ByteBuffer batch = ByteBuffer.allocate(IdSetFormat.maxBytes(1000));
    IdSetFormat.write(random.longs(1000, 0, 3 * 65_536).toArray(), 0, 1000, batch);
    assertThat(batch.position()).isLessThan(2020);
  }

  private static long[] fit(Format format, LongStream ids) {
    return Samples.sorted(format.isNarrow() ? ids.map(id -> id & 0xFFFFFFFFL) : ids);
  }

  private static void assertRoundTrip(Format format, LongStream members) throws IOException {
    long[] ids = fit(format, members);
    assertArrayEquals(ids, format.read(format.write(IdSet.of(ids))).toArray());
  }

  private static void assertSoundOrRefused(Format format, byte[] bytes) {
    try {
      long[] members = format.read(bytes).toArray();
      for (int i = 1; i < members.length; i++) {
        if (Long.compareUnsigned(members[i - 1], members[i]) >= 0) {
          throw new AssertionError("disordered members from " + HexFormat.of().formatHex(bytes));
        }
      }
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank();
    }
  }
}
