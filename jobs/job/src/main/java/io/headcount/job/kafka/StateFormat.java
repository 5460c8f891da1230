package io.headcount.job.kafka;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;

/**
 * The source's part of a checkpoint, in {@link DataOutput}'s encodings.
 *
 * <pre>
 * partition   topic UTF, number i32
 * split       partition, then i64 offset, stop, agreed time, newest time and watermark
 * discovered  bounded u8, finished u8, i32 count and partitions, i32 count and splits
 * </pre>
 */
final class StateFormat<T> implements SimpleVersionedSerializer<T> {
  static final StateFormat<Split> SPLIT = new StateFormat<>(StateFormat::write, StateFormat::split);
  static final StateFormat<Discovered> DISCOVERED =
      new StateFormat<>(StateFormat::write, StateFormat::discovered);

  private static final int VERSION = 1;

  private final Writer<T> writer;
  private final Reader<T> reader;

  private interface Writer<T> {
    void write(T value, DataOutput out) throws IOException;
  }

  private interface Reader<T> {
    T read(DataInput in) throws IOException;
  }

  private StateFormat(Writer<T> writer, Reader<T> reader) {
    this.writer = writer;
    this.reader = reader;
  }

  @Override
  public int getVersion() {
    return VERSION;
  }

  @Override
  public byte[] serialize(T value) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(128);
    writer.write(value, out);
    return out.getCopyOfBuffer();
  }

  @Override
  public T deserialize(int version, byte[] bytes) throws IOException {
    if (version != VERSION) {
      throw new IOException(
          "the saved Kafka offsets have format %d, and this release reads %d"
              .formatted(version, VERSION));
    }
    return reader.read(new DataInputDeserializer(bytes));
  }

  private static void write(TopicPartition partition, DataOutput out) throws IOException {
    out.writeUTF(partition.topic());
    out.writeInt(partition.partition());
  }

  private static void write(Split split, DataOutput out) throws IOException {
    write(split.partition(), out);
    out.writeLong(split.offset());
    out.writeLong(split.stop());
    out.writeLong(split.agreedMillis());
    out.writeLong(split.newestMillis());
    out.writeLong(split.watermark());
  }

  private static void write(Discovered state, DataOutput out) throws IOException {
    out.writeBoolean(state.bounded());
    out.writeBoolean(state.finished());
    writeAll(state.partitions(), StateFormat::write, out);
    writeAll(state.unassigned(), StateFormat::write, out);
  }

  private static <T> void writeAll(List<T> values, Writer<T> writer, DataOutput out)
      throws IOException {
    out.writeInt(values.size());
    for (T value : values) {
      writer.write(value, out);
    }
  }

  private static TopicPartition partition(DataInput in) throws IOException {
    return new TopicPartition(in.readUTF(), in.readInt());
  }

  private static Split split(DataInput in) throws IOException {
    return new Split(
        partition(in), in.readLong(), in.readLong(), in.readLong(), in.readLong(), in.readLong());
  }

  private static Discovered discovered(DataInput in) throws IOException {
    return new Discovered(
        in.readBoolean(),
        in.readBoolean(),
        readAll(StateFormat::partition, in),
        readAll(StateFormat::split, in));
  }

  private static <T> List<T> readAll(Reader<T> reader, DataInput in) throws IOException {
    List<T> values = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      values.add(reader.read(in));
    }
    return values;
  }
}
