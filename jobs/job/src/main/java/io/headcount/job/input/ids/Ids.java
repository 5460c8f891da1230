package io.headcount.job.input.ids;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The ids of the current record: integers, strings or bitmaps, as the job's id type says. */
public final class Ids {
  private long[] integers = new long[8];
  private int integerCount;
  private final List<String> strings = new ArrayList<>();

  public int integerCount() {
    return integerCount;
  }

  public long integer(int index) {
    return integers[index];
  }

  /** A view that the next record changes. */
  public List<String> strings() {
    return strings;
  }

  void clear() {
    integerCount = 0;
    if (!strings.isEmpty()) {
      strings.clear();
    }
  }

  void add(long id) {
    if (integerCount == integers.length) {
      integers = Arrays.copyOf(integers, 2 * integerCount);
    }
    integers[integerCount++] = id;
  }

  void add(String id) {
    strings.add(id);
  }
}
