package io.headcount.state.flink;

import io.headcount.state.IdSet;
import io.headcount.state.IdSetFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * Serializes an {@link IdSet} for Flink's state and network.
 *
 * <pre>
 * length  i32    of the set, in bytes
 * set     bytes  {@link IdSetFormat}, which carries the version
 * </pre>
 */
public final class IdSetSerializer extends TypeSerializerSingleton<IdSet> {
  public static final IdSetSerializer INSTANCE = new IdSetSerializer();

  /** The type for streams and state that hold id sets. */
  public static final TypeInformation<IdSet> TYPE = new OpaqueType<>(IdSet.class, INSTANCE);

  private static final long serialVersionUID = 1L;
  private static final int FIRST_READ_BYTES = 1 << 20;

  private IdSetSerializer() {}

  @Override
  public boolean isImmutableType() {
    return false;
  }

  @Override
  public IdSet createInstance() {
    return new IdSet();
  }

  @Override
  public IdSet copy(IdSet from) {
    return from.copy();
  }

  @Override
  public IdSet copy(IdSet from, IdSet reuse) {
    return from.copy();
  }

  @Override
  public void copy(DataInputView source, DataOutputView target) throws IOException {
    int length = readLength(source);
    target.writeInt(length);
    target.write(source, length);
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public void serialize(IdSet set, DataOutputView target) throws IOException {
    ByteBuffer out = ByteBuffer.allocate(IdSetFormat.maxBytes(set));
    IdSetFormat.write(set, out);
    target.writeInt(out.position());
    target.write(out.array(), 0, out.position());
  }

  @Override
  public IdSet deserialize(DataInputView source) throws IOException {
    int length = readLength(source);
    // A view does not tell how much it holds, so a damaged length is believed only step by step.
    byte[] bytes = new byte[Math.min(length, FIRST_READ_BYTES)];
    source.readFully(bytes);
    while (bytes.length < length) {
      int read = bytes.length;
      bytes = Arrays.copyOf(bytes, (int) Math.min(length, 4L * read));
      source.readFully(bytes, read, bytes.length - read);
    }
    return IdSetFormat.fromBytes(bytes);
  }

  @Override
  public IdSet deserialize(IdSet reuse, DataInputView source) throws IOException {
    return deserialize(source);
  }

  @Override
  public TypeSerializerSnapshot<IdSet> snapshotConfiguration() {
    return new Snapshot();
  }

  private static int readLength(DataInputView source) throws IOException {
    int length = source.readInt();
    if (length <= 0) {
      throw new IOException("a serialized id set cannot be %d bytes long".formatted(length));
    }
    return length;
  }

  /** Savepoints hold this class's name. */
  public static final class Snapshot extends SimpleTypeSerializerSnapshot<IdSet> {
    public Snapshot() {
      super(() -> INSTANCE);
    }
  }
}
