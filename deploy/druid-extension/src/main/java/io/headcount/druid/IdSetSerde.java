package io.headcount.druid;

import io.headcount.state.IdSet;
import io.headcount.state.IdSetFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import org.apache.druid.data.input.InputRow;
import org.apache.druid.segment.column.ColumnType;
import org.apache.druid.segment.column.TypeStrategy;
import org.apache.druid.segment.data.ObjectStrategy;
import org.apache.druid.segment.serde.ComplexMetricExtractor;
import org.apache.druid.segment.serde.ComplexMetricSerde;
import org.jspecify.annotations.Nullable;

/**
 * The column type. Segments hold {@link IdSetFormat}, which carries a version and packs sparse ids
 * that the input's format does not.
 */
final class IdSetSerde extends ComplexMetricSerde {

  /** Stored in segments. */
  static final String TYPE_NAME = "headcountIds";

  static final ColumnType TYPE = ColumnType.ofComplex(TYPE_NAME);
  static final Comparator<IdSet> BY_SIZE =
      Comparator.nullsFirst(Comparator.comparingLong(IdSet::size));

  @Override
  public String getTypeName() {
    return TYPE_NAME;
  }

  @Override
  public ComplexMetricExtractor<IdSet> getExtractor() {
    return new ComplexMetricExtractor<>() {
      @Override
      public Class<IdSet> extractedClass() {
        return IdSet.class;
      }

      @Override
      public IdSet extractValue(InputRow row, String field) {
        return IdSetJson.read(row.getRaw(field));
      }
    };
  }

  @Override
  @SuppressWarnings("deprecation") // Deprecated, but abstract.
  public ObjectStrategy<IdSet> getObjectStrategy() {
    return new Stored();
  }

  @Override
  @SuppressWarnings("unchecked") // Druid asks for a Comparable, but compares through the strategy.
  public <T extends Comparable<T>> TypeStrategy<T> getTypeStrategy() {
    return (TypeStrategy<T>) (TypeStrategy<?>) new ExpressionBytes();
  }

  static IdSet readStored(ByteBuffer in) {
    try {
      return IdSetFormat.read(in);
    } catch (IOException e) {
      throw new UncheckedIOException("a stored id set is unreadable: " + e.getMessage(), e);
    }
  }

  private static final class Stored implements ObjectStrategy<IdSet> {
    @Override
    public Class<IdSet> getClazz() {
      return IdSet.class;
    }

    @Override
    public @Nullable IdSet fromByteBuffer(ByteBuffer buffer, int length) {
      return length == 0 ? null : readStored(buffer.slice(buffer.position(), length));
    }

    @Override
    public byte[] toBytes(@Nullable IdSet ids) {
      return ids == null ? new byte[0] : IdSetFormat.toBytes(ids);
    }

    @Override
    public boolean readRetainsBufferReference() {
      return false;
    }

    @Override
    public int compare(IdSet left, IdSet right) {
      return BY_SIZE.compare(left, right);
    }
  }
}
