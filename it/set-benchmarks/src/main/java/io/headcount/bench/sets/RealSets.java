package io.headcount.bench.sets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.state.IdSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipInputStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.roaringbitmap.RoaringBitmap;

/**
 * Union and intersection of each set with the next, beside a 32-bit {@code RoaringBitmap}. The
 * input is a zip with one comma-separated set in each file. Every result is checked.
 */
@State(Scope.Benchmark)
public class RealSets {
  @Param("")
  public String input = "";

  @Param({SetBenchmarks.HEADCOUNT, SetBenchmarks.PEER})
  public String side = "";

  private final List<IdSet> sets = new ArrayList<>();
  private final List<RoaringBitmap> bitmaps = new ArrayList<>();
  private long unionTotal;
  private long intersectionTotal;

  static List<int[]> read(Path file) throws IOException {
    List<int[]> sets = new ArrayList<>();
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
      while (zip.getNextEntry() != null) {
        String[] ids = new String(zip.readAllBytes(), UTF_8).strip().split(",", -1);
        sets.add(Arrays.stream(ids).mapToInt(Integer::parseInt).sorted().distinct().toArray());
      }
    }
    return sets;
  }

  static IdSet idSet(int[] ids) {
    return IdSet.of(Arrays.stream(ids).asLongStream().toArray());
  }

  @Setup
  public void load() throws IOException {
    List<int[]> all = read(Path.of(input));
    for (int i = 1; i < all.size(); i++) {
      int[] left = all.get(i - 1);
      long common =
          Arrays.stream(all.get(i)).filter(id -> Arrays.binarySearch(left, id) >= 0).count();
      intersectionTotal += common;
      unionTotal += left.length + all.get(i).length - common;
    }
    for (int[] ids : all) {
      if (side.equals(SetBenchmarks.PEER)) {
        bitmaps.add(RoaringBitmap.bitmapOf(ids));
      } else {
        sets.add(idSet(ids));
      }
    }
  }

  @Benchmark
  public long union() {
    long total = 0;
    for (int i = 1; i < sets.size(); i++) {
      total += IdSet.union(sets.get(i - 1), sets.get(i)).size();
    }
    for (int i = 1; i < bitmaps.size(); i++) {
      total += RoaringBitmap.or(bitmaps.get(i - 1), bitmaps.get(i)).getLongCardinality();
    }
    return SetBenchmarks.checked(total, unionTotal);
  }

  @Benchmark
  public long intersection() {
    long total = 0;
    for (int i = 1; i < sets.size(); i++) {
      total += IdSet.intersection(sets.get(i - 1), sets.get(i)).size();
    }
    for (int i = 1; i < bitmaps.size(); i++) {
      total += RoaringBitmap.and(bitmaps.get(i - 1), bitmaps.get(i)).getLongCardinality();
    }
    return SetBenchmarks.checked(total, intersectionTotal);
  }
}
