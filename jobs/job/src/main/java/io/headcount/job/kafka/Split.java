package io.headcount.job.kafka;

import io.headcount.job.kafka.time.PartitionClock;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.kafka.common.TopicPartition;

/**
 * A partition, with all that its reader must know to go on.
 *
 * @param offset the next record to read
 * @param stop the first offset not to read, or {@link #NEVER}
 * @param agreedMillis see {@link PartitionClock#agreed}
 * @param newestMillis see {@link PartitionClock#newest}
 * @param watermark the last one that the reader emitted, since Flink does not restore it
 */
record Split(
    TopicPartition partition,
    long offset,
    long stop,
    long agreedMillis,
    long newestMillis,
    long watermark)
    implements SourceSplit {
  static final long NEVER = Long.MAX_VALUE;

  static Split unread(TopicPartition partition, long offset, long stop) {
    long none = PartitionClock.NONE;
    return new Split(partition, offset, stop, none, none, none);
  }

  /** The next {@code count} offsets, as an unread split. */
  Split first(long count) {
    return unread(partition, offset, Math.min(stop, offset + count));
  }

  @Override
  public String splitId() {
    return partition.toString();
  }
}
