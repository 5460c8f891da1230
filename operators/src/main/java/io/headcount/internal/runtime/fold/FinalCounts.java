package io.headcount.internal.runtime.fold;

import io.headcount.internal.eval.MetricKinds;
import io.headcount.internal.eval.kind.CountSink;
import io.headcount.internal.eval.kind.PairSums;
import io.headcount.internal.eval.kind.Shares;
import io.headcount.internal.eval.kind.Step;
import io.headcount.internal.eval.shard.HeapAccount;
import io.headcount.internal.store.Log;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Takes the steps that a task's shards fire. Once a step has proved to have many groups, its
 * further shards are counted together if the metric allows, in the heap that the steppers' cache
 * leaves free.
 */
final class FinalCounts implements CountSink.ByStep {
  private final SumsOutbox sums;
  private final HeapAccount heap;
  private final Map<Step, PairSums> crowded = new LinkedHashMap<>();

  FinalCounts(SumsOutbox sums, HeapAccount heap) {
    this.sums = sums;
    this.heap = heap;
  }

  @Override
  public void add(Step step, CountSink.Counting counting) throws IOException {
    sums.add(step, counting);
  }

  @Override
  public boolean tryAdd(Step step, Log slice) throws IOException {
    PairSums pairs = crowded.get(step);
    long budgetBytes = heap.freeBytes() / (crowded.size() + (pairs == null ? 1 : 0));
    if (slice.bytes() > budgetBytes / 4) {
      return false;
    }
    if (pairs == null) {
      if (!sums.isCrowded(step) || !MetricKinds.of(step.plan().metric()).countsPairs(step.plan())) {
        return false;
      }
      pairs = new PairSums(step.plan());
      crowded.put(step, pairs);
    }
    if (pairs.waitingBytes() + slice.bytes() > budgetBytes / 4) {
      count(step, pairs, budgetBytes / 2);
    }
    pairs.add(slice);
    return true;
  }

  /** Sends all that is held. */
  void send() throws IOException {
    sendCrowded();
    sums.send();
  }

  /** Gives back the heap that it has borrowed. */
  void sendCrowded() throws IOException {
    for (Map.Entry<Step, PairSums> step : crowded.entrySet()) {
      count(step.getKey(), step.getValue(), 0);
    }
    crowded.clear();
  }

  private void count(Step step, PairSums pairs, long keptBytes) throws IOException {
    Shares shares = sums.open(step);
    pairs.count(keptBytes, shares);
    shares.close();
  }
}
