package io.headcount.bench.throughput;

import io.headcount.bench.peers.VisitDecoders;
import io.headcount.bench.traffic.Encoding;
import io.headcount.bench.traffic.Traffic;
import io.headcount.bench.traffic.Visit;
import io.headcount.bench.traffic.VisitSource;
import io.headcount.bench.workloads.Window;
import io.headcount.bench.workloads.Workload;
import io.headcount.job.connector.source.kafka.KafkaInput;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** A run's input as a stream of objects. */
final class VisitStreams {
  /** Headcount's default. */
  private static final Duration KAFKA_LATENESS = Duration.ofSeconds(30);

  private VisitStreams() {}

  static DataStream<Visit> of(Run run, StreamExecutionEnvironment env) {
    return run.feed() == Feed.GENERATED ? generated(run, env) : fromKafka(run, env);
  }

  /** The same with a watermark that stops at the step after the newest event, as Headcount does. */
  static DataStream<Visit> forPeer(Run run, StreamExecutionEnvironment env) {
    DataStream<Visit> visits = of(run, env);
    Window window = run.workload().question().window();
    if (window.kind() == Window.Kind.TUMBLE) {
      return visits;
    }
    long tailMillis = run.feed().isKafka() ? window.step().toMillis() : 0;
    long lastMillis = run.workload().lastWindowEndMillis() + tailMillis - 1;
    return visits.transform("last window", visits.getType(), new WatermarkCap(lastMillis));
  }

  private static DataStream<Visit> generated(Run run, StreamExecutionEnvironment env) {
    Workload workload = run.workload();
    Traffic traffic = workload.traffic();
    Duration lateness =
        traffic
            .disorder()
            .plus(workload.is(Workload.Trait.UNCORRECTED) ? traffic.late() : Duration.ZERO);
    return new VisitSource(traffic, run.seed(), workload.checkpoints(), lateness).in(env);
  }

  private static DataStream<Visit> fromKafka(Run run, StreamExecutionEnvironment env) {
    boolean allFields = !run.workload().question().isPlain();
    var source =
        KafkaSource.<Visit>builder()
            .setBootstrapServers(run.servers())
            .setTopics(run.topic())
            .setBounded(OffsetsInitializer.latest())
            .setValueOnlyDeserializer(
                run.traffic().encoding() == Encoding.AVRO
                    ? VisitDecoders.avro(allFields)
                    : VisitDecoders.json(allFields));
    KafkaInput.FETCH_SETTINGS.forEach(source::setProperty);
    return env.fromSource(
        source.build(),
        WatermarkStrategy.<Visit>forBoundedOutOfOrderness(KAFKA_LATENESS)
            .withTimestampAssigner((visit, recordMillis) -> visit.millis),
        "visits");
  }

  private static final class WatermarkCap extends AbstractStreamOperator<Visit>
      implements OneInputStreamOperator<Visit, Visit> {
    private final long lastMillis;

    WatermarkCap(long lastMillis) {
      this.lastMillis = lastMillis;
    }

    @Override
    public void processElement(StreamRecord<Visit> record) {
      output.collect(record);
    }

    @Override
    public void processWatermark(Watermark mark) throws Exception {
      super.processWatermark(new Watermark(Math.min(mark.getTimestamp(), lastMillis)));
    }
  }
}
