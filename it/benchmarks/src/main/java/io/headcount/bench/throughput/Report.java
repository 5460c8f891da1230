package io.headcount.bench.throughput;

import static io.headcount.bench.throughput.Contender.HEADCOUNT;

import io.headcount.bench.throughput.Measurement.Checkpoint;
import io.headcount.bench.workloads.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Standings as Markdown. */
final class Report {
  private static final double MEGA = 1e6;

  private final List<Standing> standings;
  private final StringBuilder text = new StringBuilder();

  private Report(List<Standing> standings) {
    this.standings = standings;
  }

  static String of(List<Standing> standings) {
    Report report = new Report(standings);
    report.speeds();
    report.costs();
    report.pairs();
    for (Standing standing : standings) {
      standing.notes().forEach(note -> report.text.append("%s: %s%n%n".formatted(standing, note)));
      standing.runs(HEADCOUNT).stream().limit(1).forEach(run -> report.details(standing, run));
    }
    return report.text.toString();
  }

  private void speeds() {
    Set<Contender> all = EnumSet.noneOf(Contender.class);
    standings.forEach(standing -> all.addAll(standing.contenders()));
    List<List<?>> rows = new ArrayList<>();
    for (Standing standing : standings) {
      List<Object> row =
          new ArrayList<>(List.of(standing, String.format("%.1fM", events(standing) / MEGA)));
      all.forEach(contender -> row.add(speed(standing, contender)));
      row.add(standing.fastestPeer().map(peer -> lead(standing, peer)).orElse(""));
      rows.add(row);
    }
    String names = all.stream().map(Contender::toString).collect(Collectors.joining(" | "));
    table(
        "Million events a second, medians",
        "workload | events | " + names + " | lead over the fastest peer",
        rows);
  }

  private void costs() {
    List<List<?>> rows = new ArrayList<>();
    for (Standing standing : standings) {
      for (Contender contender : standing.contenders()) {
        List<Object> row =
            new ArrayList<>(List.of(standing, contender, standing.runs(contender).size()));
        if (standing.isCapped(contender)) {
          row.add(String.format("slower than %.1f", standing.seconds(contender)));
          row.addAll(List.of(lead(standing, contender), "", "", "", "", "unchecked"));
        } else {
          row.add(String.format("%.2f", standing.seconds(contender)));
          row.add(contender.isPeer() ? lead(standing, contender) : "");
          row.add(String.format("%.1f", standing.median(contender, Measurement::cpuSeconds)));
          row.add(String.format("%.0f", standing.median(contender, Measurement::peakBytes) / MEGA));
          row.add(
              String.format("%.0f", standing.median(contender, run -> run.checkpoints().size())));
          row.add(
              String.format(
                  "%.1f", standing.median(contender, Measurement::checkpointBytes) / MEGA));
          row.add(standing.runs(contender).get(0).counts().rows());
        }
        rows.add(row);
      }
    }
    table(
        "Costs, medians",
        "workload | contender | runs | seconds | Headcount's lead | CPU seconds | peak MB"
            + " | checkpoints | checkpoint MB | rows",
        rows);
  }

  private void pairs() {
    List<List<?>> rows = new ArrayList<>();
    for (Standing standing : standings) {
      for (Standing base : standings) {
        if (base.feed() == standing.feed()
            && base.workload().name().equals(standing.workload().base())) {
          rows.add(
              List.of(
                  standing,
                  base.workload().name(),
                  String.format("%.1fx", events(standing) / events(base)),
                  String.format("%.2fx", standing.seconds(HEADCOUNT) / base.seconds(HEADCOUNT))));
        }
      }
    }
    table("Headcount against itself", "workload | against | events | time", rows);
  }

  private void details(Standing standing, Measurement run) {
    Workload workload = standing.workload();
    if (workload.traffic().ids().neverRepeats()) {
      long largest = run.checkpoints().stream().mapToLong(Checkpoint::stateBytes).max().orElse(0);
      text.append(
          String.format(
              "%s: the largest checkpoint held %.0f MB, beside a heap of %s.%n%n",
              standing, largest / MEGA, workload.heap()));
      if (workload.checkpoints() >= 10) {
        growth(standing, run.checkpoints());
      }
    }
    if (workload.is(Workload.Trait.TASK_LOAD)) {
      table(
          standing + ": what a task received, as least, mean and most",
          "stage | tasks | records | bytes",
          run.stages().stream()
              .filter(stage -> stage.bytes().stream().anyMatch(bytes -> bytes > 0))
              .<List<?>>map(
                  stage ->
                      List.of(
                          stage.name(),
                          stage.records().size(),
                          spread(stage.records()),
                          spread(stage.bytes())))
              .toList());
    }
  }

  /** Splits the run into its first checkpoint and then tenths, since compaction comes in bursts. */
  private void growth(Standing standing, List<Checkpoint> checkpoints) {
    int count = standing.workload().checkpoints();
    double idsEach = events(standing) / count;
    int[] ends =
        IntStream.rangeClosed(0, 10).map(i -> Math.max(1, i * count / 10)).distinct().toArray();
    List<List<?>> rows = new ArrayList<>();
    // Flink takes one of its own as the job starts.
    int extra = checkpoints.size() - count;
    int from = 0;
    for (int to : ends) {
      long bytes =
          checkpoints.subList(from == 0 ? 0 : from + extra, to + extra).stream()
              .mapToLong(Checkpoint::writtenBytes)
              .sum();
      rows.add(
          List.of(
              String.format("%,.0f", to * idsEach),
              String.format("%.1f", bytes / ((to - from) * idsEach))));
      from = to;
    }
    table(standing.toString(), "ids in the group, up to | bytes checkpointed for a new id", rows);
  }

  private static String spread(List<Long> values) {
    LongSummaryStatistics all = values.stream().mapToLong(Long::longValue).summaryStatistics();
    return String.format("%,d / %,.0f / %,d", all.getMin(), all.getAverage(), all.getMax());
  }

  private static String speed(Standing standing, Contender contender) {
    if (standing.runs(contender).isEmpty()) {
      return "";
    }
    return (standing.isCapped(contender) ? "under " : "")
        + String.format("%.2f", events(standing) / MEGA / standing.seconds(contender));
  }

  private static String lead(Standing standing, Contender peer) {
    if (standing.runs(HEADCOUNT).isEmpty()) {
      return "";
    }
    return (standing.isCapped(peer) ? "over " : "")
        + String.format("%.1fx", standing.seconds(peer) / standing.seconds(HEADCOUNT));
  }

  private static double events(Standing standing) {
    return (double) standing.workload().traffic().events();
  }

  private void table(String title, String header, List<List<?>> rows) {
    if (rows.isEmpty()) {
      return;
    }
    text.append(title).append(":\n\n| ").append(header).append(" |\n|");
    text.append(" --- |".repeat(rows.get(0).size())).append('\n');
    for (Collection<?> row : rows) {
      text.append(
          row.stream().map(String::valueOf).collect(Collectors.joining(" | ", "| ", " |\n")));
    }
    text.append('\n');
  }
}
