package io.headcount.internal.runtime.dictionary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.internal.codec.KeyTable;
import io.headcount.internal.runtime.task.Shards;
import java.util.List;
import org.apache.flink.api.common.state.KeyedStateStore;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DictionaryRestartTest {
  private static final int STRINGS = 150_000;
  private static final long BUDGET = 1 << 20;

  /** The release stored no filter. */
  @ParameterizedTest(name = "budget {0}, stored filter {1}")
  @CsvSource({"200000, true", "1048576, true", "50000000, true", "1048576, false"})
  void aRestartDoesWithoutTheOldBlocks(long budget, boolean hasFilter) throws Exception {
    var operator = new StreamMap<Integer, Integer>(key -> key);
    try (var task = new KeyedOneInputStreamOperatorTestHarness<>(operator, key -> key, Types.INT)) {
      task.open();
      KeyedStateStore store = operator.getKeyedStateStore();
      var state = new DictionaryState(store, operator::setCurrentKey, BUDGET);
      long[] ids = number(open(state, BUDGET), STRINGS);
      if (!hasFilter) {
        store.getMapState(named("dictionary-filter")).clear();
        open(state, BUDGET);
      }
      for (int block = 0; block < state.indexedBlocks(0) / 2; block++) {
        store.getMapState(named("dictionary-blocks")).remove(block);
      }
      assertThat(state.block(0, 0)).isNull();

      long[] again = number(open(state, budget), STRINGS + 1);
      assertThat(again).startsWith(ids).endsWith(ids[STRINGS - 1] + 1);
    }
  }

  private static Dictionary open(DictionaryState state, long budget) throws Exception {
    return new Dictionary(state, new Shards(3), List.of(0), budget);
  }

  private static long[] number(Dictionary dictionary, int strings) throws Exception {
    long[] ids = new long[strings];
    for (int i = 0; i < strings; i++) {
      byte[] text = ("user" + i).getBytes(UTF_8);
      long hash = KeyTable.hash(text, 0, text.length);
      ids[i] = dictionary.shard(0).idOf(StringCache.ABSENT, hash, text, 0, text.length);
      if (i % 100 == 0) {
        dictionary.keepBudget(dictionary.shard(0));
      }
    }
    dictionary.shard(0).seal();
    return ids;
  }

  private static MapStateDescriptor<Integer, byte[]> named(String name) {
    return new MapStateDescriptor<>(
        name, Types.INT, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);
  }
}
