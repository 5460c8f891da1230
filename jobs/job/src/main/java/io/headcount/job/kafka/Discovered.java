package io.headcount.job.kafka;

import java.util.List;
import org.apache.kafka.common.TopicPartition;

/**
 * The enumerator's state.
 *
 * @param bounded whether the splits were made with stop offsets
 * @param finished whether all of them were read to those, so that some readers may have ended
 * @param partitions all that have a split, here or in a reader
 * @param unassigned the splits that no reader has yet
 */
record Discovered(
    boolean bounded, boolean finished, List<TopicPartition> partitions, List<Split> unassigned) {}
