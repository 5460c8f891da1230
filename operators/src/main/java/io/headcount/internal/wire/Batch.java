package io.headcount.internal.wire;

import io.headcount.api.Gap;
import io.headcount.internal.codec.ByteReader;
import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.Chunk;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that one flush of a combine task has for one shard.
 *
 * @param newestMillis the newest event time that the task has seen, in any shard
 * @param strings a list for each dictionary still to come: an i32 count, then each string as a
 *     varint length and UTF-8, with repeats. Until its dictionary has rewritten the slices, the low
 *     32 bits of a string id are a position in that list
 * @param list null unless the batch belongs to an audience
 */
public record Batch(
    int shard,
    long newestMillis,
    List<Slice> slices,
    Chunk strings,
    News news,
    @Nullable ListPart list) {
  /** A batch of events. */
  public Batch(int shard, long newestMillis, List<Slice> slices, Chunk strings, News news) {
    this(shard, newestMillis, slices, strings, news, null);
  }

  public static Batch of(ListPart list, int shard, List<Slice> slices, Chunk strings) {
    return new Batch(shard, Long.MIN_VALUE, slices, strings, News.NONE, list);
  }

  /** This batch with other slices, and the lists of strings that those point into. */
  public Batch with(List<Slice> rewritten, Chunk left) {
    return new Batch(shard, newestMillis, rewritten, left, news, list);
  }

  /**
   * What every shard must learn about the edges of the input.
   *
   * <pre>
   * gaps     varint, then the start and the end of each as signed varints
   * metrics  varint, then the name of each and its time as a signed varint
   * </pre>
   *
   * @param firstMillis by metric, the start of the earliest window that holds an event of the job
   */
  public record News(List<Gap> gaps, Map<String, Long> firstMillis) {
    public static final News NONE = new News(List.of(), Map.of());

    public boolean isEmpty() {
      return gaps.isEmpty() && firstMillis.isEmpty();
    }

    public void write(ByteWriter out) {
      out.varint(gaps.size());
      gaps.forEach(gap -> out.signed(gap.fromMillis()).signed(gap.untilMillis()));
      out.times(firstMillis);
    }

    public static News read(ByteBuffer in) {
      List<Gap> gaps = new ArrayList<>();
      for (int left = ByteReader.readInt(in); left > 0; left--) {
        gaps.add(new Gap(ByteReader.readSigned(in), ByteReader.readSigned(in)));
      }
      return new News(gaps, ByteReader.readTimes(in));
    }
  }

  /**
   * Some of a metric's events in one slice of time, as {@link EntryWriter} or {@link EventWriter}
   * writes them. Without entries it says that another shard had an event.
   *
   * @param late whether all their windows have closed, so that only bitmap outputs take them
   */
  public record Slice(String metric, long startMillis, boolean late, Chunk entries) {}

  /** Writes and reads batches. */
  public static final class Serializer extends WireSerializer<Batch> {
    public Serializer() {
      super(Batch.class, 1);
    }

    @Override
    protected void write(Batch batch, ByteWriter out) {
      out.varint(batch.shard).signed(batch.newestMillis).varint(batch.slices.size());
      for (Slice slice : batch.slices) {
        out.text(slice.metric);
        slice.entries.write(out.signed(slice.startMillis).varint(slice.late ? 1 : 0));
      }
      batch.strings.write(out);
      if (!batch.news.isEmpty() || batch.list != null) {
        batch.news.write(out);
      }
      if (batch.list != null) {
        batch.list.write(out);
      }
    }

    @Override
    protected Batch read(ByteBuffer in) {
      int shard = ByteReader.readInt(in);
      long newestMillis = ByteReader.readSigned(in);
      List<Slice> slices = new ArrayList<>();
      for (int left = ByteReader.readInt(in); left > 0; left--) {
        slices.add(
            new Slice(
                ByteReader.readText(in), ByteReader.readSigned(in), in.get() != 0, Chunk.read(in)));
      }
      Chunk strings = Chunk.read(in);
      News news = in.hasRemaining() ? News.read(in) : News.NONE;
      return new Batch(
          shard, newestMillis, slices, strings, news, in.hasRemaining() ? ListPart.read(in) : null);
    }
  }
}
