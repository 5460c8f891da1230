package io.headcount.job.event.ids;

import io.headcount.api.IdReader;
import io.headcount.api.StringIdReader;
import io.headcount.job.event.record.ByteScan;
import io.headcount.state.IdSet;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The ids of the current record: integers, strings or a bitmap, as the job's id type says. */
public final class Ids {
  private long[] integers = new long[4];
  private int integerCount;

  /** The strings' UTF-8, one after another, and where each ends. */
  private byte[] strings = new byte[64];

  private final IntArrayList ends = new IntArrayList();
  private @Nullable IdSet bitmap;

  public boolean isEmpty() {
    return integerCount == 0 && ends.isEmpty() && bitmap == null;
  }

  public int integerCount() {
    return integerCount;
  }

  public long integer(int index) {
    return integers[Objects.checkIndex(index, integerCount)];
  }

  /** The string ids in a new list. */
  public List<String> strings() {
    List<String> texts = new ArrayList<>();
    sendStringsTo((utf8, from, length) -> texts.add(ByteScan.text(utf8, from, from + length)));
    return texts;
  }

  /** A set of its own for each record, or null if the record has none. */
  public @Nullable IdSet bitmap() {
    return bitmap;
  }

  public void sendIntegersTo(IdReader.Ids target) {
    if (integerCount == 1) {
      target.add(integers[0]);
    } else {
      for (int i = 0; i < integerCount; i++) {
        target.add(integers[i]);
      }
    }
    if (bitmap != null) {
      target.addAll(bitmap);
    }
  }

  public void sendStringsTo(StringIdReader.Ids target) {
    for (int i = 0; i < ends.size(); i++) {
      sendString(i, target);
    }
  }

  int stringCount() {
    return ends.size();
  }

  void sendString(int index, StringIdReader.Ids target) {
    int start = index == 0 ? 0 : ends.getInt(index - 1);
    target.add(strings, start, ends.getInt(index) - start);
  }

  void clear() {
    integerCount = 0;
    ends.clear();
    bitmap = null;
  }

  void add(long id) {
    if (integerCount == integers.length) {
      integers = Arrays.copyOf(integers, 2 * integerCount);
    }
    integers[integerCount++] = id;
  }

  void add(byte[] utf8, int from, int to) {
    int start = ends.isEmpty() ? 0 : ends.topInt();
    strings = ByteArrays.grow(strings, start + to - from);
    System.arraycopy(utf8, from, strings, start, to - from);
    ends.add(start + to - from);
  }

  void add(IdSet ids) {
    if (bitmap == null) {
      bitmap = ids;
    } else {
      bitmap.addAll(ids);
    }
  }
}
