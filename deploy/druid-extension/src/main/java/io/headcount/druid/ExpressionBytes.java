package io.headcount.druid;

import io.headcount.state.IdSet;
import io.headcount.state.IdSetFormat;
import java.nio.ByteBuffer;
import org.apache.druid.segment.column.TypeStrategy;

/**
 * A set as Druid's expressions hold it in a buffer, where it must delimit itself.
 *
 * <pre>
 * tag  u8     2, which no {@link IdSetJson} value starts with
 * ids  bytes  {@link IdSetFormat}
 * </pre>
 *
 * <p>Druid also passes {@link IdSetJson} values here, when a subquery's sets have travelled to
 * another server. Its default strategy would read those as empty.
 */
final class ExpressionBytes implements TypeStrategy<IdSet> {
  private static final byte TAG = 2;

  @Override
  public int estimateSizeBytes(IdSet ids) {
    return 1 + IdSetFormat.maxBytes(ids);
  }

  @Override
  public int write(ByteBuffer out, IdSet ids, int maxBytes) {
    byte[] bytes = IdSetFormat.toBytes(ids);
    int size = 1 + bytes.length;
    if (size > maxBytes) {
      return maxBytes - size;
    }
    out.put(TAG).put(bytes);
    return size;
  }

  @Override
  public IdSet read(ByteBuffer in) {
    if (in.hasRemaining() && in.get(in.position()) == TAG) {
      in.get();
      return IdSetSerde.readStored(in);
    }
    byte[] json = new byte[in.remaining()];
    in.get(json);
    return IdSetJson.read(json);
  }

  @Override
  public IdSet fromBytes(byte[] bytes) {
    return read(ByteBuffer.wrap(bytes));
  }

  @Override
  public boolean readRetainsBufferReference() {
    return false;
  }

  @Override
  public int compare(Object left, Object right) {
    return IdSetSerde.BY_SIZE.compare(IdSetJson.read(left), IdSetJson.read(right));
  }
}
