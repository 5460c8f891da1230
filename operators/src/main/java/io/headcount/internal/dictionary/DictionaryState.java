package io.headcount.internal.dictionary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.headcount.api.DictionaryBlock;
import io.headcount.internal.wire.KeyTable;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.jspecify.annotations.Nullable;

/**
 * The dictionary's keyed state. The blocks are the dictionary. The index, from string to position,
 * covers only a shard's first blocks: it is written when the heap can no longer hold them.
 */
final class DictionaryState {
  private static final int INDEX_WRITE_STRINGS = 50_000;

  private final IntConsumer selectShard;
  private final MapState<Integer, byte[]> blocks;
  private final ValueState<Integer> indexedBlocks;

  /** Keys have a char for each byte, since arrays do not compare on the heap backend. */
  private final MapState<String, Integer> index;

  DictionaryState(KeyedStateStore store, IntConsumer selectShard) {
    this.selectShard = selectShard;
    blocks =
        store.getMapState(
            new MapStateDescriptor<>(
                "dictionary-blocks",
                Types.INT,
                PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
    indexedBlocks = store.getState(new ValueStateDescriptor<>("dictionary-indexed", Types.INT));
    index =
        store.getMapState(new MapStateDescriptor<>("dictionary-index-v1", Types.STRING, Types.INT));
  }

  @Nullable DictionaryBlock block(int shard, int number) throws Exception {
    selectShard.accept(shard);
    byte[] stored = blocks.get(number);
    return stored == null ? null : DictionaryBlock.fromBytes(stored);
  }

  void add(DictionaryBlock block) throws Exception {
    selectShard.accept(block.shard());
    blocks.put(block.number(), block.toBytes());
  }

  int indexedBlocks(int shard) throws Exception {
    selectShard.accept(shard);
    Integer count = indexedBlocks.value();
    return count == null ? 0 : count;
  }

  /** The position of an indexed string, or {@link StringCache#ABSENT}. */
  int lookUp(int shard, byte[] text, int from, int to) throws Exception {
    selectShard.accept(shard);
    Integer position = index.get(new String(text, from, to - from, ISO_8859_1));
    return position == null ? StringCache.ABSENT : position;
  }

  /** Indexes blocks up to {@code endBlock}, the first of which begins at {@code position}. */
  void index(int shard, int endBlock, int position, BloomFilter filter) throws Exception {
    // RocksDB takes keys several times faster in order.
    Map<String, Integer> sorted = new TreeMap<>();
    for (int number = indexedBlocks(shard); number < endBlock; number++) {
      DictionaryBlock block = DictionaryBlock.fromBytes(blocks.get(number));
      for (int i = 0; i < block.size(); i++) {
        byte[] string = block.utf8(i);
        filter.add(KeyTable.hash(string, 0, string.length));
        sorted.put(new String(string, ISO_8859_1), position++);
      }
      if (sorted.size() >= INDEX_WRITE_STRINGS || number == endBlock - 1) {
        index.putAll(sorted);
        sorted.clear();
      }
    }
    indexedBlocks.update(endBlock);
  }
}
