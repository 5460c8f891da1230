package io.headcount.cli.demo;

import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Sends the shop's past as fast as it can, and from then on each event at its time. */
final class TrafficSender implements AutoCloseable {
  private static final String TOPIC = "shop-events";

  private final KafkaProducer<String, String> producer;
  private final FutureTask<Void> sending;
  private final Thread thread;
  private volatile long pastEvents = Long.MAX_VALUE;

  /** Returns once the topic exists. */
  TrafficSender(String servers, Instant from) {
    Map<String, Object> settings =
        Map.of(
            ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
            servers,
            ProducerConfig.BATCH_SIZE_CONFIG,
            256 << 10,
            ProducerConfig.COMPRESSION_TYPE_CONFIG,
            "lz4");
    producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    producer.partitionsFor(TOPIC);
    sending = new FutureTask<>(() -> send(from));
    thread = new Thread(sending, "shop-traffic");
    thread.start();
  }

  /** Whether a job that has read so many events has reached the present. */
  boolean isCaughtUp(long eventsRead) {
    return eventsRead >= pastEvents;
  }

  /** Throws whatever has stopped the sending. */
  void check() throws ExecutionException, InterruptedException {
    if (sending.isDone()) {
      sending.get();
    }
  }

  @Override
  public void close() throws InterruptedException {
    thread.interrupt();
    thread.join();
    producer.close();
  }

  private Void send(Instant from) throws InterruptedException, ExecutionException {
    ShopTraffic traffic = new ShopTraffic(from.toEpochMilli(), System.currentTimeMillis());
    for (long sent = 0; !Thread.interrupted(); sent++) {
      ShopTraffic.Click click = traffic.next();
      long waitMillis = click.millis() - System.currentTimeMillis();
      if (waitMillis > 0) {
        pastEvents = Math.min(pastEvents, sent);
        Thread.sleep(waitMillis);
      }
      var receipt = producer.send(new ProducerRecord<>(TOPIC, click.json()));
      if (waitMillis > 0) {
        receipt.get();
      }
    }
    throw new InterruptedException();
  }
}
