package io.headcount.internal.runtime.dictionary;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.runtime.export.Owners;
import io.headcount.internal.wire.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.jspecify.annotations.Nullable;

/**
 * The batches that export must not get until the logs have their strings. Those that a barrier
 * finds here go into keyed state too, with an {@linkplain Owners owner} for each slice's metric.
 */
final class Unlogged {
  private static final int HEAP_BYTES_PER_SLICE = 160;

  /** A batch that waits for this many of its shard's blocks. */
  private record Held(long number, Batch batch, int blocks) {}

  private final MapState<Long, Batch> stored;
  private final IntConsumer selectShard;
  private final Owners owners;
  private final Consumer<Batch> export;
  private List<Integer> restored;
  private List<Held> held = new ArrayList<>();
  private long heapBytes;
  private long added;

  /** The batches with lower numbers are in state. */
  private long saved;

  Unlogged(
      KeyedStateStore store,
      IntConsumer selectShard,
      List<Integer> shards,
      Owners owners,
      Consumer<Batch> export) {
    this.stored =
        store.getMapState(
            new MapStateDescriptor<>(
                "dictionary-unlogged", LongSerializer.INSTANCE, new Batch.Serializer()));
    this.selectShard = selectShard;
    this.restored = shards;
    this.owners = owners;
    this.export = export;
  }

  void add(Batch batch, int blocks) {
    held.add(new Held(added++, batch, blocks));
    heapBytes += weightOf(batch);
  }

  /** Sends the batches whose blocks are logged, given how many of each shard's are. */
  void send(IntUnaryOperator logged) throws Exception {
    sendRestored();
    List<Held> waiting = new ArrayList<>();
    for (Held one : held) {
      if (one.blocks() > logged.applyAsInt(one.batch().shard())) {
        waiting.add(one);
        continue;
      }
      export.accept(one.batch());
      heapBytes -= weightOf(one.batch());
      if (one.number() < saved) {
        selectShard.accept(one.batch().shard());
        stored.remove(one.number());
      }
    }
    held = waiting;
  }

  /** Puts what waits into state. A call of {@link #send} must come before the first. */
  void save() throws Exception {
    for (Held one : held) {
      if (one.number() >= saved) {
        selectShard.accept(one.batch().shard());
        stored.put(one.number(), renamed(one.batch(), owners::of));
      }
    }
    saved = added;
  }

  long heapBytes() {
    return heapBytes;
  }

  /** A task starts only once the logs hold all the strings of its state. */
  private void sendRestored() throws Exception {
    for (int shard : restored) {
      selectShard.accept(shard);
      for (Batch batch : stored.values()) {
        export.accept(renamed(batch, owners::restore));
      }
      stored.clear();
    }
    restored = List.of();
  }

  private static Batch renamed(Batch batch, Function<String, @Nullable String> names) {
    List<Batch.Slice> slices = new ArrayList<>();
    for (Batch.Slice slice : batch.slices()) {
      String name = slice.entries().cells() == 0 ? null : names.apply(slice.metric());
      if (name != null) {
        slices.add(new Batch.Slice(name, slice.startMillis(), slice.late(), slice.entries()));
      }
    }
    return batch.with(slices, Chunk.EMPTY);
  }

  private static long weightOf(Batch batch) {
    long bytes = 0;
    for (Batch.Slice slice : batch.slices()) {
      bytes += HEAP_BYTES_PER_SLICE + slice.entries().bytes().length;
    }
    return bytes;
  }
}
