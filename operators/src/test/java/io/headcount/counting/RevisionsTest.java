package io.headcount.counting;

import static org.assertj.core.api.Assertions.assertThat;

import io.headcount.api.Meaning;
import io.headcount.api.Metric;
import io.headcount.api.Row;
import io.headcount.api.SetExpr;
import io.headcount.api.Span;
import io.headcount.api.Top;
import io.headcount.api.Windows;
import io.headcount.internal.codec.ByteWriter;
import io.headcount.internal.codec.Chunk;
import io.headcount.internal.codec.GroupKey;
import io.headcount.internal.codec.GroupTally;
import io.headcount.internal.eval.kind.Shares;
import io.headcount.internal.runtime.merge.MergeOperator;
import io.headcount.internal.runtime.merge.RankOperator;
import io.headcount.internal.runtime.task.IdSource;
import io.headcount.internal.runtime.task.Intent;
import io.headcount.internal.runtime.task.JobPlan;
import io.headcount.internal.runtime.task.Shards;
import io.headcount.internal.wire.Message;
import io.headcount.internal.wire.RowSerializer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Merge and rank, given counts by hand. A row shows as {@code page [values] #revision}. */
class RevisionsTest {
  private static final long MINUTE = 60_000;
  private static final long SPAN = 1_000 * MINUTE;
  private static final Shards SHARDS = new Shards(4);
  private static final Metric<Visit> PAGES =
      Metric.<Visit>of("pages", Windows.tumble(Span.parse("1m")))
          .by("page", Visit::page)
          .count("uv", SetExpr.ids());

  private JobPlan<Visit> job;
  private Stage<Message, Row> merge;
  private Stage<Message, Row> rank;
  private long slotBytes = 64 << 20;
  private long inheritedEndMillis = Long.MIN_VALUE;
  private long nowMillis = 2 * SPAN;

  @AfterEach
  void close() throws Exception {
    if (merge != null) {
      merge.close();
      rank.close();
    }
  }

  @Test
  void onlyChangedRowsAreSentAgainAndEachKeyCountsFromOne() throws Exception {
    start(PAGES, 2, null);
    assertThat(closeStep(0, Map.of("a", 5, "b", 7))).containsOnly("a [5] #0", "b [7] #0");
    assertThat(correct(0, Map.of("a", 1, "b", 0))).containsExactly("a [6] #1");
    start(PAGES, 3, snapshot());
    assertThat(correct(0, Map.of("a", -1, "b", 1, "c", 2)))
        .containsOnly("a [5] #2", "b [8] #1", "c [2] #1");
  }

  @Test
  void deltaWaitsForItsCommitAndJoinsAStepThatIsStillOpen() throws Exception {
    start(PAGES, 2, null);
    closeStep(0, Map.of("a", 5));
    stage(0, Map.of("a", 1));
    stage(MINUTE, Map.of("a", 1));
    assertThat(pass(10)).isEmpty();
    commit(Map.of());
    assertThat(closeStep(MINUTE, Map.of("a", 2))).containsExactly("a [3] #0");
    assertThat(pass(10)).containsExactly("a [6] #1");
  }

  @Test
  void rowThatFailsHavingIsWithdrawnAndMayComeBack() throws Exception {
    start(PAGES.having(row -> row.value("uv").longValue() >= 5), 2, null);
    closeStep(0, Map.of("a", 5, "b", 1));
    assertThat(correct(0, Map.of("a", -1, "b", 1))).containsExactly("a [null] #1");
    assertThat(correct(0, Map.of("a", 1))).containsExactly("a [5] #2");
  }

  @Test
  void groupFromBelowTheTopTakesThePlaceOfOneThatFallsAfterARescale() throws Exception {
    Metric<Visit> top = PAGES.top(Top.of(2).descending("uv"));
    start(top, 1, null);
    closeStep(0, Map.of("a", 9, "b", 8, "c", 7, "d", 6, "e", 5, "f", 4));
    stage(0, Map.of("b", -7));
    commit(Map.of());
    start(top, 4, snapshot());
    assertThat(pass(10)).containsExactly("c [7, 2] #1");
    assertThat(correct(0, Map.of("f", 6))).containsOnly("f [10, 1] #1", "a [9, 2] #2");
  }

  @Test
  void replayOutbidsTheLostRunAndUndoesWhatOnlyThatSent() throws Exception {
    start(PAGES, 2, null);
    closeStep(0, Map.of("a", 5));
    correct(0, Map.of("a", 1));
    List<Stage.Snapshot> checkpoint = snapshot();
    assertThat(correct(0, Map.of("a", 1))).containsExactly("a [7] #2");
    closeStep(MINUTE, Map.of("a", 1));
    assertThat(correct(MINUTE, Map.of("a", 1))).containsExactly("a [2] #1");

    start(PAGES, 3, checkpoint);
    assertThat(closeStep(MINUTE, Map.of("a", 3))).containsExactly("a [3] #22");
    assertThat(correct(0, Map.of("a", 0))).containsExactly("a [6] #24");
    assertThat(correct(0, Map.of("a", 0))).isEmpty();
  }

  @Test
  void crashBringsNoRevisionUntilTheJobHasALateEvent() throws Exception {
    start(PAGES, 2, null);
    closeStep(0, Map.of("a", 5));
    List<Stage.Snapshot> checkpoint = snapshot();
    closeStep(MINUTE, Map.of("b", 1));
    correct(MINUTE, Map.of("b", 1));

    start(PAGES, 2, checkpoint);
    assertThat(closeStep(MINUTE, Map.of("b", 3))).containsExactly("b [3] #0");
    assertThat(correct(0, Map.of("a", 1))).containsOnly("a [6] #13", "b [3] #13");
  }

  @Test
  void inheritedWindowWithdrawsWhatFailsHavingAndRepeatsItsRowsOnce() throws Exception {
    inheritedEndMillis = MINUTE;
    start(PAGES.having(row -> row.value("uv").longValue() < 5), 2, null);
    assertThat(closeStep(0, Map.of("a", 4, "b", 5))).containsOnly("a [4] #0", "b [null] #0");
    assertThat(closeStep(MINUTE, Map.of("a", 4, "b", 5))).containsExactly("a [4] #0");

    // Another run may have sent c before it reached five, and a while it was one less.
    assertThat(correct(0, Map.of("a", 0, "c", 5)))
        .contains("a [4] #0", "c [null] #0")
        .isSubsetOf("a [4] #0", "b [null] #0", "c [null] #0");
    assertThat(correct(0, Map.of("a", 0, "c", 1))).isEmpty();
    assertThat(correct(0, Map.of("b", -1))).containsExactly("b [4] #1");
    assertThat(correct(MINUTE, Map.of("a", 0, "c", 5))).isEmpty();
  }

  @Test
  void steadyTrickleIsGatheredAndNoCorrectionWaitsForHalfTheAge() throws Exception {
    start(PAGES, 1, null);
    closeStep(0, Map.of("a", 0));
    List<Integer> sentAtSeconds = new ArrayList<>(List.of(0));
    for (int second = 1; second <= 1_000; second++) {
      stage(0, Map.of("a", 1));
      commit(Map.of());
      int last = sentAtSeconds.get(sentAtSeconds.size() - 1);
      assertThat(second - last).isLessThanOrEqualTo(Math.max(4, last / 2));
      if (!pass(1).isEmpty()) {
        sentAtSeconds.add(second);
      }
    }
    assertThat(sentAtSeconds).hasSizeLessThan(40);
    assertThat(advanceTo(Long.MAX_VALUE)).singleElement().asString().startsWith("a [1000]");
  }

  @Test
  void heldStepOutlivesTheSpanAndIsPublishedBeforeItIsFreed() throws Exception {
    start(PAGES.top(Top.of(2).descending("uv")), 2, null);
    closeStep(0, Map.of("a", 5, "b", 4));
    commit(Map.of("pages", 0L));
    advanceTo(3 * SPAN);
    stage(0, Map.of("b", 2));
    commit(Map.of());
    assertThat(rows()).containsOnly("b [6, 1] #1", "a [5, 2] #1");
  }

  @Test
  void bucketThatOutgrowsTheHeapIsComparedInParts() throws Exception {
    slotBytes = 1 << 20;
    start(PAGES, 1, null);
    closeStep(
        0, IntStream.range(0, 20_000).boxed().collect(Collectors.toMap(n -> "p" + n, n -> 1)));
    assertThat(correct(0, Map.of("p7", 1, "new", 1))).containsOnly("p7 [2] #1", "new [1] #1");
    assertThat(correct(0, Map.of("p7", 1))).containsOnly("p7 [3] #2");
  }

  @Test
  void aStepThatIsCorrectedAgainAndAgainKeepsStateInProportionToItsGroups() throws Exception {
    Map<String, Integer> oneEach =
        IntStream.range(0, 500).boxed().collect(Collectors.toMap(page -> "p" + page, page -> 1));
    start(PAGES, 1, null);
    closeStep(0, oneEach);
    correct(0, oneEach);
    long once = snapshot().get(0).state().getStateSize();

    for (int again = 0; again < 200; again++) {
      stage(0, oneEach);
      commit(Map.of());
    }

    assertThat(pass(60)).contains("p7 [202] #2").hasSize(500);
    assertThat(snapshot().get(0).state().getStateSize()).isLessThan(2 * once);
  }

  private void start(Metric<Visit> metric, int tasks, List<Stage.Snapshot> from) throws Exception {
    close();
    job =
        new JobPlan<>(
            "test",
            new IdSource.Integers<>((visit, ids) -> {}),
            "int64",
            List.of(metric),
            SHARDS,
            0,
            SPAN,
            null,
            null,
            inheritedEndMillis,
            Long.MAX_VALUE,
            false,
            new Intent(Meaning.defaults(), ""));
    var setup = new Stage.Setup(SHARDS, tasks, false, slotBytes, nowMillis);
    var rows = new RowSerializer();
    merge =
        new Stage<>(
            setup,
            () -> new MergeOperator(job),
            Message::bucket,
            rows,
            from == null ? null : from.get(0));
    rank =
        new Stage<>(
            setup,
            () -> new RankOperator(job),
            Message::bucket,
            rows,
            from == null ? null : from.get(1));
  }

  private List<Stage.Snapshot> snapshot() throws Exception {
    assertThat(rows()).isEmpty();
    return List.of(merge.snapshot(1), rank.snapshot(1));
  }

  private List<String> closeStep(long slice, Map<String, Integer> counts) throws Exception {
    send(counts, (chunk, to) -> new Message.Share(to, Message.FINAL, "pages", slice, chunk));
    return advanceTo(slice + MINUTE - 1);
  }

  /** Takes ten seconds. */
  private List<String> correct(long slice, Map<String, Integer> changes) throws Exception {
    stage(slice, changes);
    commit(Map.of());
    return pass(10);
  }

  private void stage(long slice, Map<String, Integer> changes) throws Exception {
    send(changes, (chunk, to) -> new Message.Delta(to, 0, "pages", slice, chunk));
  }

  private void commit(Map<String, Long> holds) throws Exception {
    for (int bucket = 0; bucket < SHARDS.count(); bucket++) {
      merge.send(List.of(new Message.Commit(bucket, 0, holds)));
    }
  }

  private void send(Map<String, Integer> counts, BiFunction<Chunk, Integer, Message> wrap)
      throws Exception {
    List<Message> messages = new ArrayList<>();
    Shares shares =
        new Shares(
            job.plans().get("pages"),
            0,
            SHARDS::ofBytes,
            Shares.writers(SHARDS.count()),
            (chunk, to) -> messages.add(wrap.apply(chunk, to)));
    counts.forEach(
        (page, count) -> {
          ByteWriter key = GroupKey.start(new ByteWriter(), 0).value(page);
          shares.add(key.array(), 0, key.size(), GroupTally.NONE, new long[] {count}, 0);
        });
    shares.close();
    merge.send(messages);
  }

  private List<String> advanceTo(long watermark) throws Exception {
    merge.advance(watermark);
    return rows();
  }

  private List<String> pass(int seconds) throws Exception {
    List<String> rows = new ArrayList<>();
    for (int second = 0; second < seconds; second++) {
      nowMillis += 1_000;
      merge.setClock(nowMillis);
      rank.setClock(nowMillis);
      rows.addAll(rows());
    }
    return rows;
  }

  private List<String> rows() throws Exception {
    List<Row> unranked = merge.drain();
    rank.send(merge.drain(MergeOperator.CANDIDATES));
    rank.advance(merge.watermark());
    return Stream.concat(unranked.stream(), rank.drain().stream())
        .map(row -> "%s %s #%d".formatted(row.groupValues().get(0), row.values(), row.revision()))
        .toList();
  }
}
