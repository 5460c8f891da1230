package io.headcount.internal.runtime.audience;

import io.headcount.api.Audience;
import io.headcount.api.IdKind;
import io.headcount.api.StringIdReader;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.EntryWriter;
import io.headcount.internal.plan.Digests;
import io.headcount.internal.plan.MetricPlan;
import io.headcount.internal.runtime.task.IdSource;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.Shards;
import io.headcount.internal.runtime.task.StringLists;
import io.headcount.internal.wire.Batch;
import io.headcount.internal.wire.ListPart;
import io.headcount.state.IdSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the versions of one audience into batches. */
final class AudienceReader {
  private static final byte[] NO_KEY = {};
  private static final int HEAP_BYTES_PER_ID = 24;

  final Audience audience;
  private final JobPlan<?> job;
  private final Shards shards;
  private final @Nullable IdKind<?> kind;
  private final boolean holdsStrings;
  private final long budgetBytes;
  private final Consumer<List<Batch>> out;

  /** For each metric that counts it, a stored set of its kind, whose dictionary it needs. */
  private final Map<String, Integer> setsByMetric = new LinkedHashMap<>();

  private @Nullable String loaded;

  AudienceReader(Audience audience, JobPlan<?> job, long budgetBytes, Consumer<List<Batch>> out) {
    this.audience = audience;
    this.job = job;
    this.shards = job.shards();
    this.budgetBytes = budgetBytes;
    this.out = out;
    IdKind<?> kind = null;
    for (MetricPlan plan : job.plans().values()) {
      if (plan.program().audiences().contains(audience.name())) {
        int set = plan.program().setOfKind(audience.kind());
        setsByMetric.put(plan.name(), set);
        kind = plan.kindOf(set);
      }
    }
    this.kind = kind;
    holdsStrings = kind == null ? job.ids() instanceof IdSource.Strings : kind.strings() != null;
  }

  /** Sends the list if it has changed, or else why it cannot be read. */
  void load() {
    try {
      String version = audience.source().version();
      while (!version.equals(loaded)) {
        tell(ListPart.Phase.BEGIN, Digests.of(version));
        Dealer ids = new Dealer();
        audience.source().read(ids);
        ids.flush();
        // A list that changed while it was read may be half of each.
        String after = audience.source().version();
        if (after.equals(version)) {
          tell(ListPart.Phase.END, "");
          loaded = version;
        }
        version = after;
      }
    } catch (IOException | RuntimeException e) {
      tell(ListPart.Phase.FAILURE, Objects.requireNonNullElse(e.getMessage(), e.toString()));
    }
  }

  private void tell(ListPart.Phase phase, String text) {
    ListPart part = new ListPart(audience.name(), phase, text);
    out.accept(
        IntStream.range(0, shards.count())
            .mapToObj(shard -> Batch.of(part, shard, List.of(), Chunk.EMPTY))
            .toList());
  }

  /** Holds ids by shard, up to the budget. */
  private final class Dealer implements Audience.Ids {
    private final StringLists strings = new StringLists(job);
    private final @Nullable IdSet[] byShard = new IdSet[shards.count()];
    private long heldBytes;

    @Override
    public void add(long id) {
      requireKind(false);
      of(shards.ofId(id)).add(id);
      held(HEAP_BYTES_PER_ID);
    }

    @Override
    public void addAll(IdSet ids) {
      requireKind(false);
      IdSet[] parts = ids.partition(shards.count(), shards::ofBlock);
      for (int shard = 0; shard < parts.length; shard++) {
        if (parts[shard] != null) {
          of(shard).addAll(parts[shard]);
          held(parts[shard].heapBytes());
        }
      }
    }

    @Override
    public void add(byte[] utf8, int offset, int length) {
      requireKind(true);
      MetricPlan.require(length <= StringIdReader.MAX_ID_BYTES, "it has an id that is too long");
      long standIn = strings.add(kind, utf8, offset, length);
      of(StringLists.shardOf(standIn)).add(standIn);
      held(HEAP_BYTES_PER_ID + 2L * length);
    }

    void flush() {
      ListPart part = new ListPart(audience.name(), ListPart.Phase.IDS, "");
      List<Batch> batches = new ArrayList<>();
      for (int shard = 0; shard < byShard.length; shard++) {
        IdSet ids = byShard[shard];
        if (ids != null) {
          batches.add(Batch.of(part, shard, slicesOf(ids), strings.copy(shard)));
          strings.forget(shard);
          byShard[shard] = null;
        }
      }
      heldBytes = 0;
      out.accept(batches);
    }

    private List<Batch.Slice> slicesOf(IdSet ids) {
      List<Batch.Slice> slices = new ArrayList<>();
      setsByMetric.forEach(
          (metric, set) -> {
            EntryWriter writer =
                new EntryWriter(chunk -> slices.add(new Batch.Slice(metric, 0, false, chunk)));
            writer.entries(NO_KEY, 0, 0, set, ids);
            writer.flush();
          });
      return slices;
    }

    private IdSet of(int shard) {
      if (byShard[shard] == null) {
        byShard[shard] = new IdSet();
      }
      return Objects.requireNonNull(byShard[shard]);
    }

    private void held(long bytes) {
      heldBytes += bytes;
      if (heldBytes * setsByMetric.size() > budgetBytes) {
        flush();
      }
    }

    private void requireKind(boolean isString) {
      if (isString != holdsStrings) {
        throw new IllegalArgumentException(
            "its ids must be %s, as those of '%s' are"
                .formatted(holdsStrings ? "text" : "integers", audience.kind()));
      }
    }
  }
}
