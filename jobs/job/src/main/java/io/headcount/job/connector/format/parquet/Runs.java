package io.headcount.job.connector.format.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;

/** Numbers in Parquet's {@code RLE} encoding: levels, or indexes into a dictionary. */
final class Runs implements ColumnPages.Levels {
  private final RunLengthBitPackingHybridDecoder decoder;

  /** Of numbers with {@code width} bits. */
  Runs(ByteBuffer runs, int width) throws IOException {
    runs.limit(runs.position() + ClaimedSizes.soundRuns(ByteBufferInputStream.wrap(runs), width));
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
  }
}
