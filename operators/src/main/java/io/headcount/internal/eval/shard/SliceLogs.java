package io.headcount.internal.eval.shard;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.eval.sets.Compactor;
import io.headcount.internal.eval.sets.GroupData;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.store.Agenda;
import io.headcount.internal.store.Log;
import io.headcount.internal.store.LogKinds;
import io.headcount.internal.store.Series;
import io.headcount.internal.store.Store;
import java.io.IOException;
import java.util.List;

/** One shard's logs of a metric's slices: the open ones, and the closed ones that are kept. */
final class SliceLogs {
  private final MetricPlan plan;
  final Agenda agenda;
  private final Series logs;

  /** At a window's start, the union of its slices before {@link #soFarMillis}. */
  private final Series soFar;

  long soFarMillis = Long.MIN_VALUE;
  private long firstOpenMillis;
  private boolean hadStragglers;

  SliceLogs(MetricPlan plan, Store store, int shard, String owner) {
    this.plan = plan;
    this.agenda = new Agenda(store, shard, owner, plan.metric().windows().step().nominalMillis());
    this.logs = agenda.logs();
    this.soFar = store.series(shard, owner, LogKinds.SO_FAR);
  }

  /** The start of the first slice that has not fired. */
  long firstOpenMillis() {
    return firstOpenMillis;
  }

  void closeBefore(long millis) {
    firstOpenMillis = millis;
    agenda.startAt(millis);
  }

  /** Adds ids to a slice that has closed. */
  void addStraggler(long sliceMillis, Chunk chunk) {
    hadStragglers = true;
    logs.log(sliceMillis).append(chunk);
    Log union = soFar.lastBefore(sliceMillis + 1);
    if (union != null && sliceMillis < soFarMillis) {
      union.append(chunk);
    }
  }

  /** Logs that together hold the slices from a window's start to an open one, in order. */
  List<Log> ofWindow(long startMillis, long sliceMillis) {
    Log union = soFar.get(startMillis);
    List<Log> all = logs.between(union == null ? startMillis : soFarMillis, sliceMillis);
    if (union != null) {
      all.add(0, union);
    }
    return all;
  }

  /** A measure of {@link #ofWindow}. */
  long measure(long startMillis, long endMillis, Series.Size size) {
    return soFar.get(startMillis) == null
        ? size.of(logs, startMillis, endMillis)
        : size.of(soFar, startMillis, endMillis) + size.of(logs, soFarMillis, endMillis);
  }

  boolean hadStragglers() {
    return hadStragglers;
  }

  /** By the start of the slice, closed and open alike. */
  Series logs() {
    return logs;
  }

  void compactOpen(Compactor compactor, long slackBytes) throws IOException {
    for (Log log : logs.each(firstOpenMillis, Series.NONE)) {
      compact(List.of(log), compactor, slackBytes);
    }
  }

  /** Slices that will leave their window together, and are not kept, need not be told apart. */
  void compactClosed(Compactor compactor, long slackBytes) throws IOException {
    if (!plan.slicer().slides()) {
      soFar.deleteBefore(Series.NONE);
      long startMillis = plan.slicer().windowStart(firstOpenMillis);
      compact(logs.between(startMillis, firstOpenMillis), compactor, slackBytes);
    }
  }

  /** If such slices are kept, and the next step will read them, writes their union beside them. */
  void uniteClosed(Compactor compactor, long slackBytes, boolean isReadAgain) throws IOException {
    long startMillis = plan.slicer().windowStart(firstOpenMillis);
    soFar.deleteBefore(startMillis);
    if (plan.slicer().slides() || !isReadAgain || logs.firstFrom(startMillis) >= firstOpenMillis) {
      return;
    }
    if (soFar.isEmpty()) {
      soFar.log(startMillis).append(Chunk.EMPTY);
      soFarMillis = startMillis;
    }
    List<Log> all = ofWindow(startMillis, firstOpenMillis);
    if (compactor.summarize(all, plan.sets().size(), GroupData.Content.VERBATIM, slackBytes)) {
      soFarMillis = firstOpenMillis;
    }
  }

  void compact(List<Log> some, Compactor compactor, long slackBytes) throws IOException {
    compactor.compact(some, plan.sets().size(), GroupData.Content.VERBATIM, slackBytes);
  }
}
