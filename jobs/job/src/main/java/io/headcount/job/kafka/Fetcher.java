package io.headcount.job.kafka;

import static java.util.Objects.requireNonNull;

import io.headcount.job.input.Decoder;
import io.headcount.job.input.Event;
import io.headcount.job.kafka.time.PartitionClock;
import io.headcount.job.kafka.time.Progress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ObjLongConsumer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One consumer and the partitions that it reads, used by one thread. */
final class Fetcher implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);

  /**
   * A fetch bounds the heap for each broker. Polls are large, since each one also visits the
   * network.
   */
  private static final Map<String, Object> DEFAULTS =
      Map.ofEntries(
          Map.entry("isolation.level", "read_committed"),
          Map.entry("allow.auto.create.topics", false),
          Map.entry("enable.auto.commit", false),
          Map.entry("auto.offset.reset", "none"),
          Map.entry("fetch.max.bytes", 8 << 20),
          Map.entry("max.partition.fetch.bytes", 4 << 20),
          Map.entry("receive.buffer.bytes", -1),
          Map.entry("fetch.max.wait.ms", 100),
          Map.entry("max.poll.records", 10_000));

  private static final Duration BACKLOG_WAIT = Duration.ofMillis(20);
  private static final Duration LAST_COMMIT_WAIT = Duration.ofSeconds(5);
  private static final long MOST_AHEAD_MILLIS = Duration.ofHours(1).toMillis();

  private final KafkaInput input;
  private final Decoder decoder;
  private final Duration lateness;
  private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
  private final Map<TopicPartition, Cursor> cursors = new LinkedHashMap<>();
  private final Map<TopicPartition, OffsetAndMetadata> uncommitted = new HashMap<>();
  private boolean hasBacklog;
  private boolean commitsFail;

  Fetcher(KafkaInput input, Decoder decoder, Duration lateness) {
    this.input = input;
    this.decoder = decoder;
    this.lateness = lateness;
    Map<String, Object> config = input.cluster().clientProperties(DEFAULTS);
    config.putIfAbsent("group.id", input.group());
    consumer =
        new KafkaConsumer<>(config, new ByteBufferDeserializer(), new ByteBufferDeserializer());
  }

  void add(List<Split> splits) {
    splits.forEach(s -> cursors.put(s.partition(), new Cursor(s, lateness, input.patience())));
    consumer.assign(cursors.keySet());
    splits.forEach(split -> consumer.seek(split.partition(), split.offset()));
    consumer.pause(
        cursors.values().stream().filter(Cursor::isFinished).map(Cursor::partition).toList());
    hasBacklog |= !splits.isEmpty();
  }

  /**
   * Emits the next records with their times, and returns how many were fetched. It waits briefly
   * while there is a {@link #hasBacklog backlog}, and otherwise not at all.
   */
  int poll(ObjLongConsumer<Event> out) {
    if (cursors.isEmpty()) {
      return 0;
    }
    ConsumerRecords<ByteBuffer, ByteBuffer> records;
    try {
      records = consumer.poll(hasBacklog ? BACKLOG_WAIT : Duration.ZERO);
    } catch (OffsetOutOfRangeException e) {
      e.offsetOutOfRangePartitions().forEach(this::onGap);
      return 0;
    }
    for (TopicPartition partition : records.partitions()) {
      cursor(partition).emit(records.records(partition), decoder, out);
    }
    // These also pass the markers of transactions, which are not records.
    records.nextOffsets().forEach((partition, next) -> moveTo(partition, next.offset()));
    return records.count();
  }

  /** Brings the clocks up to date. Call it a few times a second. */
  Map<TopicPartition, Progress> tick() {
    Map<TopicPartition, Progress> progress = new HashMap<>();
    cursors.forEach(
        (partition, cursor) ->
            progress.put(
                partition,
                cursor.tick(
                    cursor.isFinished() ? OptionalLong.of(0) : consumer.currentLag(partition))));
    hasBacklog = !cursors.values().stream().allMatch(Cursor::isCaughtUp);
    align();
    return progress;
  }

  boolean hasBacklog() {
    return hasBacklog;
  }

  long lag() {
    return cursors.values().stream().mapToLong(Cursor::knownLag).sum();
  }

  boolean isFinished() {
    return cursors.values().stream().allMatch(Cursor::isFinished);
  }

  List<Split> snapshot(long watermark) {
    return cursors.values().stream().map(cursor -> cursor.snapshot(watermark)).toList();
  }

  /** Shows these offsets to the group's monitors. A failure is harmless, so it is only logged. */
  void commit(Collection<Split> splits) {
    splits.forEach(s -> uncommitted.put(s.partition(), new OffsetAndMetadata(s.offset())));
    if (!uncommitted.isEmpty()) {
      consumer.commitAsync(
          Map.copyOf(uncommitted),
          (offsets, failure) -> {
            if (failure == null) {
              offsets.forEach(uncommitted::remove);
            } else if (commitsFail) {
              warnOfCommit(failure);
            }
            commitsFail = failure != null;
          });
    }
  }

  @Override
  public void close() {
    try {
      if (!uncommitted.isEmpty()) {
        consumer.commitSync(Map.copyOf(uncommitted), LAST_COMMIT_WAIT);
      }
    } catch (KafkaException e) {
      warnOfCommit(e);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** Pauses partitions far ahead of one with a backlog, since their windows could not close. */
  private void align() {
    long slowest =
        cursors.values().stream()
            .filter(
                cursor -> cursor.knownLag() > 0 && cursor.trustedMillis() != PartitionClock.NONE)
            .mapToLong(Cursor::trustedMillis)
            .min()
            .orElse(Long.MAX_VALUE - MOST_AHEAD_MILLIS);
    for (Cursor cursor : cursors.values()) {
      if (cursor.isFinished() || cursor.trustedMillis() > slowest + MOST_AHEAD_MILLIS) {
        consumer.pause(List.of(cursor.partition()));
      } else {
        consumer.resume(List.of(cursor.partition()));
      }
    }
  }

  private void moveTo(TopicPartition partition, long offset) {
    Cursor cursor = cursor(partition);
    cursor.moveTo(offset);
    if (cursor.isFinished()) {
      consumer.pause(List.of(partition));
    }
  }

  private void onGap(TopicPartition partition, long offset) {
    long first = requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
    String place = "%s partition %d".formatted(partition.topic(), partition.partition());
    String gap =
        offset < first
            ? "offsets %d to %d of %s were deleted, as by retention, before the job read them"
                .formatted(offset, first - 1, place)
            : "%s ends before offset %d, where the job was; it was truncated or created anew"
                .formatted(place, offset);
    if (!input.skipsGaps()) {
      throw new SuppressRestartsException(
          new IllegalStateException(
              gap + ". Start afresh, or set input.kafka.gaps to skip to go on without them"));
    }
    LOG.warn("{}; going on from offset {}", gap, first);
    consumer.seek(partition, first);
    moveTo(partition, first);
  }

  private void warnOfCommit(Exception failure) {
    LOG.warn(input.cluster().explain("commit offsets, which only monitoring needs,", failure));
  }

  private Cursor cursor(TopicPartition partition) {
    return requireNonNull(cursors.get(partition));
  }
}
