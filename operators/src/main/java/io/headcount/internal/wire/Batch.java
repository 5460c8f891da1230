package io.headcount.internal.wire;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * All that one flush of a combine task has for one shard.
 *
 * @param newestMillis the newest event time that the task has seen, in any shard
 * @param strings for string ids, each as a varint length and UTF-8, with repeats. Until the
 *     dictionary has rewritten the slices, the low 32 bits of an id are a position in this list
 */
public record Batch(int shard, long newestMillis, List<Slice> slices, Chunk strings) {

  /**
   * Some of a metric's events in one slice of time, as {@link EntryWriter} writes them. Without
   * entries it says that another shard had an event.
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
        writeText(slice.metric, out);
        slice.entries.write(out.signed(slice.startMillis).varint(slice.late ? 1 : 0));
      }
      batch.strings.write(out);
    }

    @Override
    protected Batch read(ByteBuffer in) {
      int shard = Varints.readInt(in);
      long newestMillis = Varints.readSigned(in);
      List<Slice> slices = new ArrayList<>();
      for (int left = Varints.readInt(in); left > 0; left--) {
        slices.add(new Slice(readText(in), Varints.readSigned(in), in.get() != 0, Chunk.read(in)));
      }
      return new Batch(shard, newestMillis, slices, Chunk.read(in));
    }
  }
}
