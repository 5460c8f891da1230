package io.headcount.internal.export;

import io.headcount.api.BitmapRow;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** The Flink type of {@link BitmapRow}, which keeps it away from Kryo. */
public final class BitmapRowType extends TypeInformation<BitmapRow> {
  private static final long serialVersionUID = 1L;

  @Override
  public boolean isBasicType() {
    return false;
  }

  @Override
  public boolean isTupleType() {
    return false;
  }

  @Override
  public int getArity() {
    return 1;
  }

  @Override
  public int getTotalFields() {
    return 1;
  }

  @Override
  public Class<BitmapRow> getTypeClass() {
    return BitmapRow.class;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public TypeSerializer<BitmapRow> createSerializer(SerializerConfig config) {
    return new BitmapRowSerializer();
  }

  @Override
  public String toString() {
    return "BitmapRow";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BitmapRowType;
  }

  @Override
  public int hashCode() {
    return BitmapRow.class.getName().hashCode();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof BitmapRowType;
  }
}
