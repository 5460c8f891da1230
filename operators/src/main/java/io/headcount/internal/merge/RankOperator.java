package io.headcount.internal.merge;

import io.headcount.api.Row;
import io.headcount.internal.plan.JobPlan;
import io.headcount.internal.store.Log;
import io.headcount.internal.wire.RowSerializer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Merges the best rows that each merge task has found, and numbers them. */
public final class RankOperator extends GatherOperator {
  private transient RowSerializer candidates;

  public RankOperator(JobPlan<?> job) {
    super(job);
  }

  @Override
  public void open() {
    candidates = new RowSerializer();
  }

  @Override
  void reduce(Step step, Log shares, Row.Status status) throws IOException {
    Rankings rankings = new Rankings(step.plan());
    shares.read(
        chunk -> {
          for (ByteBuffer in = chunk.buffer(); in.hasRemaining(); ) {
            rankings.offer(candidates.read(in));
          }
        });
    rankings.drain(rows -> number(step, rows, status));
  }

  private void number(Step step, List<Row> rows, Row.Status status) {
    int offset = Objects.requireNonNull(step.plan().metric().top()).offset();
    for (int i = offset; i < rows.size(); i++) {
      Row row = rows.get(i);
      @Nullable Number[] values = row.values().toArray(new Number[0]);
      values[values.length - 1] = i + 1L;
      Step.Rows like = step.rows(row.status(), row.partial());
      publish(step, like.of(row.shape(), row.groupValues(), values), status);
    }
  }
}
