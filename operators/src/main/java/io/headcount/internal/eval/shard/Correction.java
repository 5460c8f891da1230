package io.headcount.internal.eval.shard;

import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.codec.EventReader;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.eval.kind.CountSink;
import io.headcount.internal.eval.sets.WindowHistory;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.store.Log;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out what some late chunks change. Whether a set has an id depends on that id alone, so only
 * the late ids matter: the kept logs are copied twice with no other ids, one copy gets the late
 * chunks too, both fire their steps again, and the difference is the correction.
 *
 * <pre>
 *          kept: Mon  Tue      new users: Mon  Tue
 * before         -    a                   0    1     a, who was new on Tuesday, came on Monday too
 * after          a    a                   1    0
 * sent                                    +1   -1
 * </pre>
 *
 * The copies have no tallies, so those that come out are the late events' own. They lie in the
 * store and are read in parts like any logs, so any number of ids may be late.
 *
 * <p>Shards have no id in common. So where there is no history to correct, several share one pair
 * of copies, and each step is counted twice for them all.
 */
public final class Correction {
  private static final String BEFORE = "\0before ";
  private static final String AFTER = "\0after ";

  /** Shards join until they keep this much, so that a correction ends well within a burst. */
  private static final long MAX_JOINT_BYTES = 16 << 20;

  private final ShardMetric first;
  private final MetricPlan plan;
  private final ShardMetric before;
  private final ShardMetric after;
  private long keptBytes;

  /** The first step to fire again. */
  private long fromMillis = ShardMetric.NEVER;

  /** The latest slice with an event before that, in a shard that begins there. */
  private long lastEventMillis;

  private final List<ShardMetric> copied = new ArrayList<>();
  private final Map<ShardMetric, List<Log>> late = new LinkedHashMap<>();

  /** Begins with no late chunks, for this shard and any that it {@link #takes}. */
  public Correction(ShardMetric first) throws IOException {
    this.first = first;
    this.plan = first.plan;
    this.before = blank(BEFORE);
    this.after = blank(AFTER);
  }

  /** Whether another shard can be added after the first. */
  public boolean takes(ShardMetric other) {
    return other.plan == plan
        && !plan.program().remembers()
        && !plan.program().needsEveryShard()
        && other.firstOpenMillis() == first.firstOpenMillis()
        && limitOf(other) == limitOf(first)
        && keptBytes < MAX_JOINT_BYTES;
  }

  /** Adds a shard's late chunks of the slices from this time on. Nothing else may use it now. */
  public void add(ShardMetric real, long sliceMillis) throws IOException {
    List<Log> logs = real.late.between(sliceMillis, ShardMetric.NEVER);
    for (Log log : logs) {
      gather(log);
    }
    late.put(real, logs);
    // A step may fire that did not before, although the shard's other ids count in it.
    boolean takesAllIds =
        plan.program().needsEveryShard()
            && logs.stream().anyMatch(log -> real.slices.logs().get(log.time()) == null);
    if (!takesAllIds && logs.stream().allMatch(log -> log.bytes() == 0)) {
      return;
    }
    if (plan.program().remembers()) {
      real.dropCache();
    }
    long ownMillis = Math.max(logs.get(0).time(), real.keptFromMillis());
    if (ownMillis < fromMillis) {
      fromMillis = ownMillis;
      lastEventMillis = real.lastEventBefore(ownMillis);
    }
    copied.add(real);
    keptBytes += real.slices.logs().bytes(plan.slicer().windowStart(ownMillis), ShardMetric.NEVER);
    copy(
        real,
        before,
        ownMillis,
        takesAllIds ? LateSieve::copyAll : new LateSieve(plan, logs, real.heap.passBytes / 4));
  }

  /**
   * Sends the differences, and moves the late chunks into the shards' slices and history.
   *
   * @param ended whether no step will ever fire again, so that the chunks can just be dropped
   */
  public void run(CountSink.ByStep out, boolean ended) throws IOException {
    if (!copied.isEmpty()) {
      compare(out);
      if (!ended) {
        first.past.correct(before.past, after.past, fromMillis, first.compactor);
      }
      first.store.delete(first.shard, BEFORE + plan.name());
      first.store.delete(first.shard, AFTER + plan.name());
    }
    for (Map.Entry<ShardMetric, List<Log>> shard : late.entrySet()) {
      if (ended) {
        shard.getValue().forEach(Log::delete);
        shard.getKey().keepFrom(ShardMetric.NEVER);
      } else {
        shard.getKey().absorb(shard.getValue());
      }
    }
  }

  private void compare(CountSink.ByStep out) throws IOException {
    copy(before, after, fromMillis, (from, to) -> from.read(to::append));

    for (ShardMetric real : copied) {

      for (Log log : Objects.requireNonNull(late.get(real))) {
        log.read(after.slices.logs().log(log.time())::append);
      }
    }

    fire(
        before,
        (step, counting) -> out.add(step, sink -> counting.countInto(new Negated(sink, plan))));
    fire(after, out);
  }

  /** The first step that a shard may correct, if its late chunks are in earlier ones too. */
  private static long limitOf(ShardMetric shard) {
    boolean reachesBack = shard.late.firstFrom(Long.MIN_VALUE) < shard.keptFromMillis();
    return reachesBack ? shard.keptFromMillis() : Long.MIN_VALUE;
  }

  private ShardMetric blank(String role) throws IOException {
    HeapAccount heap = new HeapAccount(first.heap.passBytes, first.heap.passBytes);
    return new ShardMetric(plan, first.store, first.shard, role + plan.name(), heap);
  }

  private void copy(ShardMetric from, ShardMetric to, long sliceMillis, WindowHistory.Copier copier)
      throws IOException {
    from.past.copyTo(to.past, sliceMillis, copier);
    long startMillis = plan.slicer().windowStart(sliceMillis);
    for (Log log : from.slices.logs().each(startMillis, first.firstOpenMillis())) {
      Log copy = to.slices.logs().log(log.time());
      if (plan.program().needsEveryShard()) {
        // An empty log makes its step fire, as the real one did.
        copy.append(Chunk.EMPTY);
      }
      copier.copy(log, copy);
    }
  }

  private void fire(ShardMetric copy, CountSink.ByStep out) throws IOException {
    long endMillis = first.firstOpenMillis();
    copy.resumeAt(fromMillis, Math.max(lastEventMillis, copy.lastEventBefore(fromMillis)));
    for (long slice; (slice = copy.due(endMillis)) < endMillis; ) {
      copy.fire(slice, out);
    }
    copy.dropCache();
  }

  /** Brings a small log back into the write buffer with its entries in one chunk, to read often. */
  private static void gather(Log log) throws IOException {
    if (log.bytes() > EntryWriter.CHUNK_BYTES) {
      return;
    }
    List<Chunk> chunks = new ArrayList<>();
    log.read(chunks::add);
    log.delete();
    ByteWriter entries = new ByteWriter();
    int cells = 0;
    for (Chunk chunk : chunks) {
      if (EventReader.of(chunk) == null) {
        entries.bytes(chunk.bytes(), 0, chunk.bytes().length);
        cells += chunk.cells();
      } else {
        log.append(chunk);
      }
    }
    log.append(new Chunk(entries.take(), cells));
  }

  /** Takes counts away. */
  private static final class Negated implements CountSink {
    private final CountSink sink;
    private final long[] negated;

    Negated(CountSink sink, MetricPlan plan) {
      this.sink = sink;
      this.negated = new long[plan.gathering().width(plan.program())];
    }

    @Override
    public void addBase(long[] counts) {
      sink.addBase(negate(counts, 0));
    }

    @Override
    public void add(
        byte[] key, int offset, int length, @Nullable GroupTally tally, long[] counts, int at) {
      sink.add(key, offset, length, tally, negate(counts, at), 0);
    }

    private long[] negate(long[] counts, int at) {
      for (int i = 0; i < negated.length; i++) {
        negated[i] = -counts[at + i];
      }
      return negated;
    }
  }
}
