package io.headcount.internal.export;

import io.headcount.api.BitmapRow;
import io.headcount.state.IdSet;
import io.headcount.state.flink.IdSetSerializer;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * Serializes a {@link BitmapRow}. Strings are Flink's, which may be null.
 *
 * <pre>
 * version     u8  1
 * metric      string
 * time, end   i64 epoch milliseconds each
 * setName     string
 * group       i32 count, then each field and its value as strings
 * ids         {@link IdSetSerializer}
 * </pre>
 */
public final class BitmapRowSerializer extends TypeSerializerSingleton<BitmapRow> {
  private static final long serialVersionUID = 1;
  private static final byte VERSION = 1;

  @Override
  public void serialize(BitmapRow row, DataOutputView out) throws IOException {
    out.writeByte(VERSION);
    StringValue.writeString(row.metric(), out);
    out.writeLong(row.time().toEpochMilli());
    out.writeLong(row.end().toEpochMilli());
    StringValue.writeString(row.setName(), out);
    out.writeInt(row.fields().size());
    for (int i = 0; i < row.fields().size(); i++) {
      StringValue.writeString(row.fields().get(i), out);
      StringValue.writeString(row.values().get(i), out);
    }
    IdSetSerializer.INSTANCE.serialize(row.ids(), out);
  }

  @Override
  public BitmapRow deserialize(DataInputView in) throws IOException {
    if (in.readByte() != VERSION) {
      throw new IOException("not a bitmap row of version " + VERSION);
    }
    String metric = StringValue.readString(in);
    Instant time = Instant.ofEpochMilli(in.readLong());
    Instant end = Instant.ofEpochMilli(in.readLong());
    String setName = StringValue.readString(in);
    List<String> fields = new ArrayList<>();
    List<@Nullable String> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      fields.add(StringValue.readString(in));
      values.add(StringValue.readString(in));
    }
    IdSet ids = IdSetSerializer.INSTANCE.deserialize(in);
    return new BitmapRow(metric, time, end, setName, fields, values, ids);
  }

  @Override
  public BitmapRow deserialize(BitmapRow reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public BitmapRow createInstance() {
    return new BitmapRow("", Instant.EPOCH, Instant.EPOCH, "", List.of(), List.of(), new IdSet());
  }

  @Override
  public BitmapRow copy(BitmapRow from) {
    return from;
  }

  @Override
  public BitmapRow copy(BitmapRow from, BitmapRow reuse) {
    return from;
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public TypeSerializerSnapshot<BitmapRow> snapshotConfiguration() {
    return new Snapshot();
  }

  /** Savepoints hold this class's name. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<BitmapRow> {
    public Snapshot() {
      super(BitmapRowSerializer::new);
    }
  }
}
