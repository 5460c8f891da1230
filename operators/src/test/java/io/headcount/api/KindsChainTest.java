package io.headcount.api;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.flink.runtime.jobgraph.JobEdge;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class KindsChainTest {
  private final StreamExecutionEnvironment env =
      StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(2);

  @Test
  void theKindsDictionarySharesATaskWithFold() {
    assertThat(vertex(Headcount.ofLongIds(id -> id), "fold").getName()).isEqualTo("kinds -> fold");
  }

  @Test
  void theKindsDictionarySharesATaskWithTheJobsOwn() {
    assertThat(vertex(Headcount.ofStringIds(String::valueOf), "dictionary").getName())
        .isEqualTo("kinds -> dictionary");
  }

  @Test
  void withoutChainingFoldGetsBatchesByShardSinceItMayBeScaledApart() {
    env.disableOperatorChaining();
    assertThat(vertex(Headcount.ofLongIds(id -> id), "fold").getInputs())
        .extracting(JobEdge::getShipStrategyName)
        .containsExactly("HASH");
  }

  private JobVertex vertex(Headcount<Long> headcount, String stage) {
    IdKind<Long> devices = IdKind.ofStrings("devices", (id, into) -> into.add("d" + id));
    headcount
        .metric(Metric.<Long>of("m", Windows.tumble(ofSeconds(10))).ids(devices))
        .applyTo(env.fromSequence(0, 9), "test");
    return env.getStreamGraph().getJobGraph().getVerticesSortedTopologicallyFromSources().stream()
        .filter(vertex -> vertex.getName().contains(stage))
        .findFirst()
        .orElseThrow();
  }
}
