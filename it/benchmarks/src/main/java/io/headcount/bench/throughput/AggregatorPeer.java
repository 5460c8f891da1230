package io.headcount.bench.throughput;

import io.headcount.bench.workloads.Window;
import java.io.IOException;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.api.java.typeutils.ValueTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.types.CopyableValue;
import org.apache.flink.util.Collector;
import org.roaringbitmap.RoaringBitmap;

/** The usual DataStream solution: a window that aggregates each page's ids into a bitmap. */
final class AggregatorPeer {
  private AggregatorPeer() {}

  static void attach(Run run, StreamExecutionEnvironment env) {
    Window window = run.workload().question().window();
    DataStream<Tuple2<String, Integer>> pairs =
        VisitStreams.of(run, env)
            .map(visit -> Tuple2.of(visit.page, (int) visit.user))
            .returns(Types.TUPLE(Types.STRING, Types.INT));
    TypeInformation<Tuple3<Long, String, Long>> rowType =
        Types.TUPLE(Types.LONG, Types.STRING, Types.LONG);
    pairs
        .keyBy(pair -> pair.f0, Types.STRING)
        .window(
            window.kind() == Window.Kind.TUMBLE
                ? TumblingEventTimeWindows.of(window.size())
                : SlidingEventTimeWindows.of(window.size(), window.step()))
        .aggregate(new Distinct(), new ToRow(), new ValueTypeInfo<>(Ids.class), Types.LONG, rowType)
        .sinkTo(
            new TallySink<>(
                run, (row, tally) -> tally.window(row.f0).group(row.f1).value(row.f2).add()));
  }

  /** A bitmap that Flink copies and checkpoints without Kryo. */
  public static final class Ids implements CopyableValue<Ids> {
    private RoaringBitmap bitmap = new RoaringBitmap();

    @Override
    public void write(DataOutputView out) throws IOException {
      bitmap.serialize(out);
    }

    @Override
    public void read(DataInputView in) throws IOException {
      bitmap.deserialize(in);
    }

    @Override
    public int getBinaryLength() {
      return -1;
    }

    @Override
    public void copyTo(Ids target) {
      target.bitmap = bitmap.clone();
    }

    @Override
    public Ids copy() {
      Ids copy = new Ids();
      copyTo(copy);
      return copy;
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) throws IOException {
      read(source);
      write(target);
    }
  }

  private static final class Distinct
      implements AggregateFunction<Tuple2<String, Integer>, Ids, Long> {
    @Override
    public Ids createAccumulator() {
      return new Ids();
    }

    @Override
    public Ids add(Tuple2<String, Integer> pair, Ids ids) {
      ids.bitmap.add(pair.f1.intValue());
      return ids;
    }

    @Override
    public Long getResult(Ids ids) {
      return ids.bitmap.getLongCardinality();
    }

    @Override
    public Ids merge(Ids left, Ids right) {
      left.bitmap.or(right.bitmap);
      return left;
    }
  }

  private static final class ToRow
      extends ProcessWindowFunction<Long, Tuple3<Long, String, Long>, String, TimeWindow> {
    @Override
    public void process(
        String page,
        Context context,
        Iterable<Long> count,
        Collector<Tuple3<Long, String, Long>> out) {
      out.collect(Tuple3.of(context.window().getEnd(), page, count.iterator().next()));
    }
  }
}
