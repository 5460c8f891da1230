package io.headcount.job.kafka;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** The questions that the source asks the brokers about its topics. */
final class Survey {
  private final KafkaInput input;
  private final Admin admin;

  Survey(KafkaInput input, Admin admin) {
    this.input = input;
    this.admin = admin;
  }

  /**
   * A split for each partition that is not known. The input's start applies to a new topic; a
   * partition added to a known one is read from its beginning.
   */
  List<Split> newSplits(Set<TopicPartition> known) throws ExecutionException, InterruptedException {
    List<TopicPartition> found = new ArrayList<>();
    Map<String, TopicDescription> topics =
        admin.describeTopics(input.topics()).allTopicNames().get();
    for (TopicDescription topic : topics.values()) {
      topic.partitions().forEach(p -> found.add(new TopicPartition(topic.name(), p.partition())));
    }
    found.removeAll(known);
    if (found.isEmpty()) {
      return List.of();
    }
    Set<String> knownTopics = known.stream().map(TopicPartition::topic).collect(toSet());
    // The ends come first, so that a record which arrives between the two answers is not skipped.
    Map<TopicPartition, Long> ends = offsets(allOf(found, OffsetSpec.latest()), readLevel());
    Map<TopicPartition, OffsetSpec> specs = allOf(found, OffsetSpec.earliest());
    Long seekMillis = input.seekMillis();
    if (seekMillis != null) {
      OffsetSpec atTime = OffsetSpec.forTimestamp(Math.max(0, seekMillis));
      specs.replaceAll((p, earliest) -> knownTopics.contains(p.topic()) ? earliest : atTime);
    }
    Map<TopicPartition, Long> starts = offsets(specs, readLevel());
    List<Split> splits = new ArrayList<>();
    for (TopicPartition partition : found) {
      long end = ends.getOrDefault(partition, 0L);
      long start = starts.getOrDefault(partition, -1L);
      boolean atEnd =
          start < 0 || (input.startsAtEnd() && !knownTopics.contains(partition.topic()));
      splits.add(
          Split.unread(partition, atEnd ? end : start, input.isBounded() ? end : Split.NEVER));
    }
    return splits;
  }

  /**
   * Where each partition ends, counting the records of open transactions, which are yet to come.
   */
  Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions)
      throws ExecutionException, InterruptedException {
    return offsets(allOf(partitions, OffsetSpec.latest()), IsolationLevel.READ_UNCOMMITTED);
  }

  private IsolationLevel readLevel() {
    return "read_uncommitted".equals(input.cluster().properties().get("isolation.level"))
        ? IsolationLevel.READ_UNCOMMITTED
        : IsolationLevel.READ_COMMITTED;
  }

  private Map<TopicPartition, Long> offsets(
      Map<TopicPartition, OffsetSpec> specs, IsolationLevel level)
      throws ExecutionException, InterruptedException {
    return admin.listOffsets(specs, new ListOffsetsOptions(level)).all().get().entrySet().stream()
        .collect(toMap(Map.Entry::getKey, entry -> entry.getValue().offset()));
  }

  private static Map<TopicPartition, OffsetSpec> allOf(
      Collection<TopicPartition> partitions, OffsetSpec spec) {
    Map<TopicPartition, OffsetSpec> specs = new HashMap<>();
    partitions.forEach(partition -> specs.put(partition, spec));
    return specs;
  }
}
