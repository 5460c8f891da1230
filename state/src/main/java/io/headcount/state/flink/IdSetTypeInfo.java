package io.headcount.state.flink;

import io.headcount.state.IdSet;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** The Flink type of {@link IdSet}, which keeps it away from Kryo. */
public final class IdSetTypeInfo extends TypeInformation<IdSet> {
  public static final IdSetTypeInfo INSTANCE = new IdSetTypeInfo();

  private static final long serialVersionUID = 1L;

  private IdSetTypeInfo() {}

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
  public Class<IdSet> getTypeClass() {
    return IdSet.class;
  }

  @Override
  public boolean isKeyType() {
    return false;
  }

  @Override
  public TypeSerializer<IdSet> createSerializer(SerializerConfig config) {
    return IdSetSerializer.INSTANCE;
  }

  @Override
  public String toString() {
    return "IdSet";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IdSetTypeInfo;
  }

  @Override
  public int hashCode() {
    return IdSet.class.getName().hashCode();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof IdSetTypeInfo;
  }
}
