package io.headcount.state;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;

/** Ids that aim at the edges of the set's forms. */
final class Samples {
  private static final int[] SIZES = {
    0, 1, 2, 5, 13, 32, 33, 127, 129, 300, 511, 513, 700, 1500, 4095, 4096, 4097, 7000
  };
  private static final long[] BASES = {
    0, 65_536, (1L << 31) - 40_000, (1L << 32) - 3000, Long.MAX_VALUE - 3000, -70_000
  };

  private Samples() {}

  static long base(Random random) {
    return BASES[random.nextInt(BASES.length)];
  }

  /** Unsorted ids with repeats; two draws with one base tend to overlap. */
  static long[] draw(Random random, long base) {
    int size = SIZES[random.nextInt(SIZES.length)];
    int start = random.nextInt(3000);
    LongStream offsets =
        switch (random.nextInt(9)) {
          case 0 -> random.longs(size, 0, 40);
          case 1 -> random.longs(size, 0, 6000);
          case 2 -> random.longs(size, 0, 65_536);
          case 3 -> random.longs(size, 0, 4 * 65_536);
          case 4 -> random.longs(size, 0, 100 * 65_536);
          case 5 -> random.longs(size, 0, 9000).map(n -> n * 0x9E3779B97F4A7C15L);
          case 6 -> LongStream.range(start, start + size);
          case 7 -> LongStream.range(0, size).map(n -> n / 5 * 9 + n % 5);
          default -> LongStream.range(0, size).map(n -> n % 50 == 0 ? n << 40 : 2 * n);
        };
    return offsets.map(offset -> base + offset).toArray();
  }

  /** The set of these ids, built in one of the ways that lead to different forms. */
  static IdSet build(Random random, long[] ids) throws Exception {
    return switch (random.nextInt(3)) {
      case 0 -> IdSet.of(ids);
      case 1 -> IdSetFormat.fromBytes(IdSetFormat.toBytes(IdSet.of(ids)));
      default -> {
        IdSet set = new IdSet();
        Arrays.stream(ids).forEach(set::add);
        yield set;
      }
    };
  }

  /** Distinct ids in unsigned order, computed without the code under test. */
  static long[] sorted(LongStream ids) {
    return ids.map(id -> id ^ Long.MIN_VALUE)
        .sorted()
        .distinct()
        .map(id -> id ^ Long.MIN_VALUE)
        .toArray();
  }

  /** Expands {@code 1,5,100-200,0-8190/2}, whose ranges are inclusive and unsigned. */
  static long[] parse(String list) {
    LongStream.Builder ids = LongStream.builder();
    for (String item : list.isEmpty() ? new String[0] : list.split(",", -1)) {
      long[] parts = Arrays.stream(item.split("[-/]")).mapToLong(Long::parseUnsignedLong).toArray();
      long step = parts.length > 2 ? parts[2] : 1;
      long steps = parts.length > 1 ? Long.divideUnsigned(parts[1] - parts[0], step) : 0;
      LongStream.rangeClosed(0, steps).forEach(n -> ids.add(parts[0] + n * step));
    }
    return sorted(ids.build());
  }

  /** A file of the shared data; the test is skipped without it. */
  static Path shared(String name) {
    Path path = Path.of(System.getProperty("headcount.shared", "absent"), "data", name);
    assumeTrue(Files.exists(path), "no shared data at " + path);
    return path;
  }
}
