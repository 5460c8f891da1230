package io.headcount.job.druid;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;

import io.headcount.api.DictionaryBlock;
import io.headcount.api.DictionaryLog;
import io.headcount.job.kafka.KafkaTopic;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The integers of string ids, in a topic beside the bitmaps' topic: one {@link DictionaryBlock} a
 * message, all in partition 0, kept for ever. Compaction would reorder a block that was sent twice.
 */
record DictionaryTopic(KafkaTopic bitmaps) implements DictionaryLog {
  private static final Map<String, String> KEEP_EVERYTHING =
      Map.of(
          CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE,
          RETENTION_MS_CONFIG, "-1",
          RETENTION_BYTES_CONFIG, "-1");
  private static final Duration POLL = Duration.ofSeconds(1);

  String name() {
    return bitmaps.name() + "-ids";
  }

  @Override
  public Session open() throws IOException {
    Config settings = bitmaps.cluster().ask("find or create " + this, this::findOrCreate);
    KEEP_EVERYTHING.forEach(
        (key, needed) -> {
          String actual = settings.get(key).value();
          if (!needed.equals(actual)) {
            throw refusal(
                "needs %s=%s to keep every string id, but has %s".formatted(key, needed, actual));
          }
        });
    var session = new Connection();
    try {
      session.refuseLostIds();
      return session;
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** For a job of integer ids, which must not join bitmaps whose integers stand for strings. */
  void refuseIfUsed() {
    if (bitmaps.cluster().ask("look for " + this, this::hasHadBlocks)) {
      throw new IllegalStateException(
          ("%s says that the bitmaps in '%s' stand for string ids, so integer ids would mix with"
                  + " other users; start over with a new topic and new datasources")
              .formatted(this, bitmaps.name()));
    }
  }

  @Override
  public String toString() {
    return "the topic '%s'".formatted(name());
  }

  private boolean hasHadBlocks(Admin admin) throws ExecutionException, InterruptedException {
    try {
      // Asked for the offsets of a missing topic, the client may wait for it to appear.
      admin.describeTopics(List.of(name())).allTopicNames().get();
    } catch (ExecutionException e) {
      // A job of integer ids needs no right to this topic.
      if (e.getCause() instanceof UnknownTopicOrPartitionException
          || e.getCause() instanceof TopicAuthorizationException) {
        return false;
      }
      throw e;
    }
    var log = new TopicPartition(name(), 0);
    return admin.listOffsets(Map.of(log, OffsetSpec.latest())).partitionResult(log).get().offset()
        > 0;
  }

  private Config findOrCreate(Admin admin) throws ExecutionException, InterruptedException {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, name());
    var topic = new NewTopic(name(), Optional.of(1), Optional.empty()).configs(KEEP_EVERYTHING);
    while (true) {
      try {
        return admin.describeConfigs(List.of(resource)).all().get().values().iterator().next();
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
          throw e;
        }
      }
      try {
        return admin.createTopics(List.of(topic)).config(name()).get();
      } catch (ExecutionException e) {
        // Another task was first, and the broker that we asked may not know it yet.
        if (!(e.getCause() instanceof TopicExistsException)) {
          throw e;
        }
      }
    }
  }

  private SuppressRestartsException refusal(String reason) {
    return new SuppressRestartsException(new IllegalStateException(this + " " + reason));
  }

  private final class Connection implements Session {
    private final TopicPartition log = new TopicPartition(name(), 0);
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final KafkaProducer<byte[], byte[]> producer;

    Connection() {
      Map<String, Object> reading = bitmaps.cluster().clientProperties();
      reading.remove(ConsumerConfig.GROUP_ID_CONFIG);
      reading.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
      reading.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
      // A fetch that waits at the log's end holds up the next question about that end.
      reading.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "0");
      consumer =
          new KafkaConsumer<>(reading, new ByteArrayDeserializer(), new ByteArrayDeserializer());
      consumer.assign(List.of(log));
      consumer.seek(log, 0);

      Map<String, Object> writing = bitmaps.cluster().clientProperties();
      writing.put(ProducerConfig.ACKS_CONFIG, "all");
      writing.put(ProducerConfig.LINGER_MS_CONFIG, "0");
      producer = new KafkaProducer<>(writing, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A block is written before any bitmap, so the bitmaps are looked at first. */
    void refuseLostIds() {
      List<TopicPartition> partitions =
          consumer.partitionsFor(bitmaps.name()).stream()
              .map(partition -> new TopicPartition(bitmaps.name(), partition.partition()))
              .toList();
      boolean hasBitmaps = consumer.endOffsets(partitions).values().stream().anyMatch(n -> n > 0);
      if (hasBitmaps && end() == 0) {
        throw refusal(
            ("is empty, but '%s' has had bitmaps, whose integers would now stand for other string"
                    + " ids; restore it, or start over with a new topic and new datasources")
                .formatted(bitmaps.name()));
      }
    }

    @Override
    public void read(int[] from, Reader reader) throws IOException {
      try {
        long end = end();
        if (consumer.position(log) > end) {
          throw refusal("has lost string ids that it held a moment ago");
        }
        while (consumer.position(log) < end) {
          for (var message : consumer.poll(POLL)) {
            reader.accept(DictionaryBlock.fromBytes(message.value()));
          }
        }
      } catch (OffsetOutOfRangeException e) {
        throw refusal(
            "has lost its first string ids; restore it, or start over with a new topic and new datasources");
      } catch (KafkaException e) {
        throw failure("read", e);
      }
    }

    @Override
    public void append(List<DictionaryBlock> blocks) throws IOException {
      Map<Integer, Future<?>> lastByShard = new HashMap<>();
      try {
        for (DictionaryBlock block : blocks) {
          // A block must not outlive a failed one before it.
          Future<?> earlier = lastByShard.get(block.shard());
          if (earlier != null) {
            earlier.get();
          }
          var message = new ProducerRecord<byte[], byte[]>(name(), 0, null, block.toBytes());
          lastByShard.put(block.shard(), producer.send(message));
        }
        for (Future<?> sent : lastByShard.values()) {
          sent.get();
        }
      } catch (ExecutionException | KafkaException e) {
        throw failure("write", e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted while writing " + DictionaryTopic.this);
      }
    }

    @Override
    public void close() {
      try (consumer) {
        producer.close(Duration.ZERO);
      }
    }

    private long end() {
      return consumer.endOffsets(List.of(log)).values().iterator().next();
    }

    private IOException failure(String verb, Exception cause) {
      return new IOException(
          bitmaps.cluster().explain(verb + " " + DictionaryTopic.this, cause), cause);
    }
  }
}
