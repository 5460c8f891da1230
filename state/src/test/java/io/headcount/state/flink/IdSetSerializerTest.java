package io.headcount.state.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.headcount.state.IdSet;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class IdSetSerializerTest {
  /** The sets in id-sets-v1.bin, after the snapshot. They use every kind of chunk. */
  private static final List<IdSet> STORED =
      List.of(
          new IdSet(),
          IdSet.of(1, 2, 65_535),
          IdSet.of(7, 1L << 20, 1L << 31),
          IdSet.of(0, 1L << 40, Long.MIN_VALUE, -1),
          IdSet.of(LongStream.range(0, 5000).map(n -> 3 * n + (1L << 33)).toArray()),
          IdSet.of(LongStream.range(60_000, 140_000).toArray()));

  private final TypeSerializer<IdSet> serializer =
      IdSetSerializer.TYPE.createSerializer(new SerializerConfigImpl());

  /** The file stands for savepoints that exist. Never write it again; add one for a new version. */
  @Test
  void bytesOfVersionOneStillLoad() throws Exception {
    try (InputStream file = getClass().getResourceAsStream("id-sets-v1.bin")) {
      var in = new DataInputViewStreamWrapper(file);
      TypeSerializerSnapshot<IdSet> snapshot =
          TypeSerializerSnapshot.readVersionedSnapshot(in, getClass().getClassLoader());
      assertThat(
              serializer
                  .snapshotConfiguration()
                  .resolveSchemaCompatibility(snapshot)
                  .isCompatibleAsIs())
          .isTrue();
      for (IdSet expected : STORED) {
        assertThat(snapshot.restoreSerializer().deserialize(in)).isEqualTo(expected);
      }
      assertThat(in.read()).isEqualTo(-1);
    }
  }

  @Test
  void aLargeSetSurvivesBeingCopiedBetweenViews() throws Exception {
    IdSet set = IdSet.of(new Random(1).longs(200_000).toArray());
    var written = new DataOutputSerializer(16);
    serializer.serialize(set, written);
    var copied = new DataOutputSerializer(2 << 20);
    serializer.copy(new DataInputDeserializer(written.getCopyOfBuffer()), copied);
    assertThat(serializer.deserialize(new DataInputDeserializer(copied.getCopyOfBuffer())))
        .isEqualTo(set);
  }

  @Test
  void aCopyIsIndependent() {
    IdSet original = IdSet.of(1, 2);
    IdSet copy = serializer.copy(original);
    copy.addAll(IdSet.of(2, 3));
    assertThat(List.of(original.size(), copy.size())).containsExactly(2L, 3L);
  }

  @Test
  void aDamagedLengthIsNotAllocated() {
    for (byte first : new byte[] {0x7F, -1}) {
      var in = new DataInputDeserializer(new byte[] {first, -1, -1, -1, 1, 1});
      assertThatIOException().isThrownBy(() -> serializer.deserialize(in));
    }
  }
}
