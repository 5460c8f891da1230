package io.headcount.bench.traffic;

import io.headcount.it.services.KafkaBroker;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Puts traffic into Kafka. */
public final class Topics {
  private static final int PARTITIONS = 2;

  private Topics() {}

  /** Creates a topic of two partitions, which take the events in turn, without compression. */
  public static void fill(KafkaBroker broker, String topic, Traffic traffic, long seed) {
    broker.createTopic(topic, PARTITIONS);
    Map<String, Object> properties = broker.clientProperties();
    properties.put("batch.size", 512 << 10);
    properties.put("linger.ms", 100);
    AtomicReference<Exception> failure = new AtomicReference<>();
    Callback keepFailure = (sent, e) -> failure.compareAndSet(null, e);
    IntStream.range(0, PARTITIONS)
        .parallel()
        .forEach(
            partition -> {
              Visits visits = new Visits(traffic, seed);
              try (var producer =
                  new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer())) {
                for (long i = partition; i < traffic.events(); i += PARTITIONS) {
                  String text = traffic.encoding().spell(visits.at(i), traffic.ids());
                  var unused =
                      producer.send(
                          new ProducerRecord<>(topic, partition, null, text), keepFailure);
                }
              }
            });
    if (failure.get() != null) {
      throw new IllegalStateException("could not fill " + topic, failure.get());
    }
  }
}
