package io.headcount.job.connector.format.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;

/** Numbers in Parquet's {@code RLE} encoding: levels, or indexes into a dictionary. */
final class Runs implements ColumnPages.Levels {
  private final RunLengthBitPackingHybridDecoder decoder;

  /** The decoder would give zeros for what a run that is cut short lacks. */
  private long left;

  /** Of numbers with {@code width} bits. */
  Runs(ByteBuffer runs, int width) throws IOException {
    var sound = ClaimedSizes.soundRuns(ByteBufferInputStream.wrap(runs), width);
    runs.limit(runs.position() + sound.bytes());
    left = sound.numbers();
    decoder = new RunLengthBitPackingHybridDecoder(width, ByteBufferInputStream.wrap(runs));
  }

  /** Passes runs that follow their length. */
  static Runs sized(ByteBuffer in, int width) throws IOException {
    int length = ColumnPages.take(in, Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).getInt();
    return new Runs(ColumnPages.take(in, length), width);
  }

  @Override
  public void read(int[] into, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      into[i] = decoder.readInt();
    }
    left -= count;
    if (left < 0) {
      throw new IOException("a run is cut short");
    }
  }
}
