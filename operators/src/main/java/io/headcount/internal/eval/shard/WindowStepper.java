package io.headcount.internal.eval.shard;

import io.headcount.internal.codec.Chunk;
import io.headcount.internal.eval.MetricKinds;
import io.headcount.internal.eval.kind.CountSink;
import io.headcount.internal.eval.kind.MetricKind;
import io.headcount.internal.eval.kind.ShardView;
import io.headcount.internal.eval.sets.GroupData;
import io.headcount.internal.eval.sets.GroupIndex;
import io.headcount.internal.eval.sets.PartReader;
import io.headcount.internal.eval.sets.RepeatSieve;
import io.headcount.internal.eval.sets.ShardPart;
import io.headcount.internal.eval.sets.SlidingUnion;
import io.headcount.internal.eval.sets.WindowHistory;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.plan.Slicer;
import io.headcount.internal.store.Log;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Steps through one metric's slices in one shard and counts each window. All that it holds is
 * decoded from logs, so it may be dropped between any two steps and is no part of a checkpoint.
 */
final class WindowStepper {

  /** However few its ids, a frame has room for every group. This bounds that room in open ones. */
  private static final int MAX_OPEN_GROUPS = 1 << 20;

  private final MetricPlan plan;
  private final Slicer slicer;
  private final SliceLogs slices;
  private final PartReader reader;
  private final GroupIndex groups;
  private final GroupData.Content content;
  private final MetricKind.WindowCounter counter;
  private final boolean isFork;

  /** Open slices that provisional rows have needed, kept up to date as chunks arrive. */
  private final Map<Long, GroupData> openFrames;

  /**
   * Null where closed slices are not kept, leave one by one, or are read in parts, and in a fork.
   */
  private final @Nullable RepeatSieve repeats;

  private @Nullable SlidingUnion window;

  private int firstGroupCount;

  WindowStepper(
      MetricPlan plan, SliceLogs slices, WindowHistory past, ShardPart part, long passBytes) {
    this.plan = plan;
    this.slicer = plan.slicer();
    this.slices = slices;
    this.groups = new GroupIndex(plan.levels());
    this.reader = new PartReader(part, groups, plan);
    this.content = plan.usesTallies() ? GroupData.Content.IDS_AND_TALLIES : GroupData.Content.IDS;
    this.counter =
        MetricKinds.of(plan.metric())
            .counter(new ShardView(plan, reader, slices::ofWindow, past, passBytes, false));
    this.isFork = false;
    this.openFrames = new HashMap<>();
    this.repeats =
        part.isWhole() && !slicer.slides() && slicer.corrects() ? new RepeatSieve(groups) : null;
  }

  private WindowStepper(WindowStepper origin) {
    this.plan = origin.plan;
    this.slicer = origin.slicer;
    this.slices = origin.slices;
    this.reader = origin.reader;
    this.groups = origin.groups;
    this.content = origin.content;

    this.counter = origin.counter.fork();
    this.isFork = true;
    this.openFrames = origin.openFrames;
    this.repeats = null;
    this.window = origin.window == null ? null : origin.window.fork();
  }

  /**
   * A copy that can step through open slices, from this one on, and stores nothing. It is valid for
   * as long as this stepper is left alone.
   */
  WindowStepper forkAt(long sliceMillis) throws IOException {
    if (slicer.slides()) {
      reader.keepEveryValue();
    }
    // What is decoded here is kept for the next fork.
    prepare(sliceMillis);
    return new WindowStepper(this);
  }

  /** Counts the window that ends with this slice, which must follow that of the last step. */
  void step(long sliceMillis, CountSink out) throws IOException {
    long startMillis = slicer.windowStart(sliceMillis);
    SlidingUnion current = prepare(sliceMillis);
    Log log = slices.logs().get(sliceMillis);
    if (log != null && repeats != null && startMillis < sliceMillis) {
      repeats.sift(log, current.frame());
    }
    if (log == null || isFork || counter.followsChanges() || openFrames.containsKey(sliceMillis)) {
      GroupData arriving = take(sliceMillis, log);
      if (counter.followsChanges()) {
        counter.beforeChange(current, arriving, startMillis);
      }
      current.add(sliceMillis, arriving);
    } else {
      current.add(log, this::decode);
    }
    current.startAt(startMillis);
    counter.count(current.frame(), sliceMillis, out);
    if (firstGroupCount == 0) {
      firstGroupCount = groups.size();
    }
  }

  /** Lets go of a window that has ended. */
  void endWindow() {
    window = null;
    counter.forget();
  }

  /** Learns of a chunk that was appended to a slice. Returns whether it may now hold more. */
  boolean add(long sliceMillis, Chunk chunk) throws IOException {
    if (sliceMillis >= slices.firstOpenMillis()) {
      GroupData frame = openFrames.get(sliceMillis);
      if (frame != null) {
        frame.read(chunk, content, reader);
      }
      return frame != null;
    }
    counter.forget();
    if (window != null && window.canAdd(sliceMillis)) {
      GroupData frame = newFrame();
      frame.read(chunk, content, reader);
      window.add(sliceMillis, frame);
    } else {
      window = null;
    }
    return true;
  }

  /** Whether groups have come and gone for long enough that a new stepper would be lighter. */
  boolean isBloated() {
    return groups.size() > 2L * firstGroupCount + 1024;
  }

  long heapBytes() {
    long bytes = groups.heapBytes() + counter.heapBytes();
    for (GroupData frame : openFrames.values()) {
      bytes += frame.heapBytes();
    }
    return bytes + (window == null ? 0 : window.heapBytes());
  }

  private SlidingUnion prepare(long sliceMillis) throws IOException {
    long startMillis = slicer.windowStart(sliceMillis);

    if (window == null || !window.canStartAt(startMillis)) {
      counter.forget();
      List<Log> logs = slices.ofWindow(startMillis, sliceMillis);
      if (window != null && slicer.slides()) {
        window = window.noting(logs, noteBefore(startMillis, sliceMillis), this::decode);
      } else {
        window = SlidingUnion.of(logs, groups, plan.sets().size(), this::decode);
      }
    }
    window.readyToStartAt(startMillis, slices.logs()::between, this::decode);
    counter.open(sliceMillis);
    return window;
  }

  /** A straggler in a noted slice forces a build, so with any about, the newest are not noted. */
  private long noteBefore(long startMillis, long sliceMillis) {
    return slices.hadStragglers() ? sliceMillis - (sliceMillis - startMillis + 3) / 4 : sliceMillis;
  }

  private GroupData take(long sliceMillis, @Nullable Log log) throws IOException {
    GroupData frame = isFork ? openFrames.get(sliceMillis) : openFrames.remove(sliceMillis);
    if (frame != null) {
      return frame;
    }
    if (log == null) {
      return newFrame();
    }
    frame = decode(log, newFrame());
    if (isFork && (long) openFrames.size() * groups.size() < MAX_OPEN_GROUPS) {
      openFrames.put(sliceMillis, frame);
    }
    return frame;
  }

  private GroupData decode(Log log, GroupData into) throws IOException {
    return into.read(log, content, reader);
  }

  private GroupData newFrame() {
    return new GroupData(groups, plan.sets().size());
  }
}
