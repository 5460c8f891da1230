package io.headcount.job.connector.format.typed;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.xerial.snappy.Snappy;

/** The compression of an Avro block or a Parquet page. */
public enum BlockCodec {
  NONE,
  DEFLATE,
  GZIP,
  BZIP2,
  ZSTD,
  SNAPPY,
  LZ4;

  /** The most in a block, a page or a schema, compressed or not. */
  public static final int MOST_BYTES = 128 << 20;

  /** Neither Snappy nor LZ4 can shrink anything further. */
  private static final long BEST_RATIO = 256;

  /**
   * Decompresses what remains of an array's buffer to at most {@code most} bytes. The result lies
   * in {@code room} if it fits there and was compressed.
   *
   * @throws IOException if it is damaged or holds more
   */
  public ByteBuffer expand(ByteBuffer stored, int most, byte[] room) throws IOException {
    if (this == NONE) {
      return stored;
    }
    byte[] bytes = stored.array();
    int from = stored.position();
    int length = stored.remaining();
    if (this == SNAPPY || this == LZ4) {
      int size = this == LZ4 ? most : Snappy.uncompressedLength(bytes, from, length);
      if (size < 0 || size > most || size > BEST_RATIO * length) {
        throw tooLong(most);
      }
      byte[] plain = ByteArrays.ensureCapacity(room, size, 0);
      int filled =
          this == LZ4
              ? lz4(bytes, from, length, plain, size)
              : Snappy.uncompress(bytes, from, length, plain, 0);
      return ByteBuffer.wrap(plain, 0, filled);
    }
    try (InputStream in = open(new ByteArrayInputStream(bytes, from, length))) {
      // The size is only a claim, so the room grows as the bytes come.
      byte[] plain = room;
      int filled = 0;
      for (int next = in.read(); next >= 0; next = in.read()) {
        if (filled == most) {
          throw tooLong(most);
        }
        plain = ByteArrays.grow(plain, Math.max(filled + 1, Math.min(length, most)), filled);
        plain[filled++] = (byte) next;
        filled += in.readNBytes(plain, filled, Math.min(plain.length, most) - filled);
      }
      return ByteBuffer.wrap(plain, 0, filled);
    }
  }

  /** Checks the size that a header gives, before anything is allocated for it. */
  public static int checkSize(long bytes, String what) throws IOException {
    if (bytes < 0 || bytes > MOST_BYTES) {
      throw new IOException(
          "%s has %d bytes, and may have %d MB".formatted(what, bytes, MOST_BYTES >> 20));
    }
    return (int) bytes;
  }

  private InputStream open(InputStream packed) throws IOException {
    return switch (this) {
      case GZIP -> new GZIPInputStream(packed, 8192);
      case BZIP2 -> new BZip2CompressorInputStream(packed);
      case ZSTD -> new ZstdInputStreamNoFinalizer(packed, RecyclingBufferPool.INSTANCE);
      default -> {
        DeflateParameters raw = new DeflateParameters();
        raw.setWithZlibHeader(false);
        yield new DeflateCompressorInputStream(packed, raw);
      }
    };
  }

  private static int lz4(byte[] bytes, int from, int length, byte[] plain, int most)
      throws IOException {
    try {
      return LZ4Factory.safeInstance()
          .safeDecompressor()
          .decompress(bytes, from, length, plain, 0, most);
    } catch (LZ4Exception | IndexOutOfBoundsException e) {
      throw new IOException("not LZ4", e);
    }
  }

  private static IOException tooLong(int most) {
    return new IOException("it expands to more than its " + most + " bytes allowed");
  }
}
