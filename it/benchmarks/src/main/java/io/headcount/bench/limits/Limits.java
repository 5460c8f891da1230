package io.headcount.bench.limits;

import static io.headcount.bench.limits.JobFiles.event;
import static java.util.stream.Collectors.joining;

import io.headcount.bench.limits.Limit.Ids;
import io.headcount.bench.limits.Limit.Totals;
import io.headcount.bench.limits.Limit.Trial;
import io.headcount.bench.measure.Lines;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The jobs at the documented limits, each with totals that follow from how its input is made. */
final class Limits {
  private static final List<Ids> BOTH = List.of(Ids.values());
  private static final List<Ids> ONE = List.of(Ids.SMALL);
  private static final int BLOCK_IDS = 65_536;
  private static final int VALUE_BYTES = 4_096;

  static final List<Limit> ALL =
      List.of(
          new Limit("cube", 1_000, 512, BOTH, Limits::cube),
          new Limit("groups", 3_000_000, 512, BOTH, (dir, n, ids) -> groups(dir, n, ids, 0)),
          new Limit(
              "long-groups", 100_000, 512, BOTH, (dir, n, ids) -> groups(dir, n, ids, VALUE_BYTES)),
          new Limit("overlap", 20, 512, BOTH, Limits::overlap),
          new Limit("hop", 100_000, 256, BOTH, Limits::hop),
          new Limit("last", 10_000, 512, BOTH, Limits::last),
          new Limit("previous", 10_000, 512, BOTH, Limits::previous),
          new Limit("top", 100_000, 512, BOTH, Limits::top),
          new Limit(
              "shards", 32_768, 512, BOTH, (dir, n, ids) -> shards(new JobFiles(dir), n, ids)),
          new Limit(
              "string-shards",
              32_768,
              512,
              ONE,
              (dir, n, ids) -> shards(new JobFiles(dir, "string"), n, ids)),
          new Limit("long-strings", 100_000, 512, ONE, Limits::longStrings),
          new Limit("java-api", 10_000, 512, ONE, (dir, n, ids) -> LongestStrings.trial(n)),
          new Limit("record", 16_000_000, 512, ONE, Limits::record),
          new Limit("values", 200_000, 512, ONE, Limits::values),
          new Limit("bot", 10_000_000, 256, ONE, Limits::bot),
          new Limit("audience", 100_000_000, 1024, BOTH, Limits::audience),
          new Limit("job-file", 100_000, 512, ONE, Limits::jobFile));

  private Limits() {}

  private static Trial cube(Path dir, int events, Ids ids) throws IOException {
    var random = new Random(1);
    int[][] values = new int[events][];
    Set<List<Integer>> groups = new HashSet<>();
    for (int i = 0; i < events; i++) {
      int[] row = random.ints(8, 0, 20).toArray();
      values[i] = row;
      for (int level = 0; level < 256; level++) {
        int kept = level;
        groups.add(
            IntStream.range(0, 8).mapToObj(f -> (kept >> f & 1) == 0 ? -1 : row[f]).toList());
      }
    }
    return new JobFiles(dir)
        .events(events, i -> event(ids.of(i), 0, join(8, "", f -> field("f" + f, values[i][f]))))
        .metric(
            "window: tumble(1h), totals: cube, by: [" + join(8, ", ", f -> "f" + f) + "]",
            groups.size(),
            256L * events);
  }

  private static Trial groups(Path dir, int groups, Ids ids, int bytes) throws IOException {
    return new JobFiles(dir)
        .events(groups, i -> event(ids.of(i % BLOCK_IDS), 0, field("g", text(i, bytes))))
        .metric("window: tumble(1h), by: [g]", groups, groups);
  }

  /** In each group one user has all 1,000 values, and another each two neighbours. */
  private static Trial overlap(Path dir, int groups, Ids ids) throws IOException {
    return new JobFiles(dir)
        .events(
            groups * 3_000,
            i -> {
              int value = i / 3 % 1_000;
              long id = ids.of(i % 3 == 0 ? 0 : value + i % 3);
              return event(id, 0, field("g", i / 3_000) + field("v", value));
            })
        .job(
            "metrics: {m: {window: tumble(1h), by: [g], overlap: v, having: both > 1}}",
            new Totals("both", 999L * groups, 2 * 999L * groups));
  }

  /** One id views all day, and then fills a cart and buys. */
  private static Trial bot(Path dir, int events, Ids ids) throws IOException {
    return new JobFiles(dir)
        .events(
            events, i -> event(7, i * 86_400L / events, field("step", Math.max(0, i + 3 - events))))
        .metric(
            """
            window: tumble(1d),
            sets: {a: where step = '0', b: where step = '1', c: where step = '2'},
            columns: {distinct: 'count(sequence(1h, a, b, c) & at_least(100, a))'}"""
                .replace('\n', ' '),
            1,
            1);
  }

  /** Every hundredth id of the audience has an event, and as many ids outside it. */
  private static Trial audience(Path dir, int size, Ids ids) throws IOException {
    Lines.write(dir.resolve("known.csv"), size + 1, i -> i == 0 ? "id" : Long.toString(ids.of(i)));
    return new JobFiles(dir)
        .events(size / 50, i -> event(ids.of(1 + 100L * i), 0, ""))
        .job(
            """
            audiences: {known: {files: known.csv, id: id}}
            metrics: {m: {window: tumble(1d), columns: {distinct: count(ids & known)}}}""",
            new Totals("distinct", 1, size / 100));
  }

  private static Trial hop(Path dir, int steps, Ids ids) throws IOException {
    int seconds = steps + steps / 4;
    return newEachSecond(dir, seconds, ids)
        .metric("window: 'hop(%ds, 1s)'".formatted(steps), seconds, sliding(seconds, steps));
  }

  private static Trial last(Path dir, int windows, Ids ids) throws IOException {
    int seconds = windows + windows / 4;
    return newEachSecond(dir, seconds, ids)
        .metric(lookingBack("last", windows), seconds, sliding(seconds, windows));
  }

  private static Trial previous(Path dir, int windows, Ids ids) throws IOException {
    return newEachSecond(dir, 2 * windows, ids)
        .metric(lookingBack("previous", windows), 2L * windows, 16L * windows);
  }

  private static String lookingBack(String function, int windows) {
    return "window: tumble(1s), columns: {distinct: 'count(%s(ids, %d))'}"
        .formatted(function, windows);
  }

  private static JobFiles newEachSecond(Path dir, int seconds, Ids ids) throws IOException {
    return new JobFiles(dir).events(16 * seconds, i -> event(ids.of(i), i / 16, ""));
  }

  private static long sliding(int seconds, int reach) {
    return IntStream.rangeClosed(1, seconds).mapToLong(end -> 16L * Math.min(end, reach)).sum();
  }

  /** Of three times as many groups as are ranked, a third have a second user. */
  private static Trial top(Path dir, int ranks, Ids ids) throws IOException {
    return new JobFiles(dir)
        .events(4 * ranks, i -> event(ids.of(i), 0, field("g", i % (3 * ranks))))
        .metric(
            "window: tumble(1h), by: [g], top: {n: %d, order: [distinct desc]}".formatted(ranks),
            ranks,
            2L * ranks);
  }

  private static Trial shards(JobFiles files, int shards, Ids ids) throws IOException {
    int events = 16 * shards;
    return files
        .events(events, i -> event(ids.of(i), 0, field("g", i % 100)))
        .job(
            "shards: %d\nmetrics: {m: {window: tumble(1h), by: [g]}}".formatted(shards),
            new Totals("distinct", 100, events));
  }

  /** The last fifth of the events repeat the first strings. */
  private static Trial longStrings(Path dir, int events, Ids ids) throws IOException {
    int strings = events / 5 * 4;
    return new JobFiles(dir, "string")
        .events(events, i -> event(text(ids.of(i % strings), VALUE_BYTES), 0, ""))
        .metric("window: tumble(1h)", 1, strings);
  }

  private static Trial record(Path dir, int bytes, Ids ids) throws IOException {
    String padding = field("padding", text(0, bytes - 100));
    return new JobFiles(dir)
        .events(10, i -> event(ids.of(i), 0, padding))
        .metric("window: tumble(1h)", 1, 10);
  }

  /** Each record is nested 1,000 deep, and has 100 digits to add at either end of the exponents. */
  private static Trial values(Path dir, int events, Ids ids) throws IOException {
    String nested = field("deep", "[".repeat(999) + "]".repeat(999));
    String digits = "7".repeat(100);
    return new JobFiles(dir)
        .events(
            events,
            i ->
                event(
                    ids.of(i),
                    0,
                    nested + field("n", i % 2 == 0 ? digits + "e300" : digits + "e-400")))
        .metric("window: tumble(1h), columns: {distinct: events(), total: sum(n)}", 1, events);
  }

  /** A file of 1 MB, with the longest name, the longest and deepest expressions and a large set. */
  private static Trial jobFile(Path dir, int characters, Ids ids) throws IOException {
    int operators = 256 * characters / 100_000;
    String list = join((characters - 80) / 7, ",", i -> String.valueOf(100_000 + i));
    String job =
        """
        name: %s
        metrics:
          m:
            window: tumble(1h)
            where: %sv NOT IN (%s)%s
            columns: {distinct: count(large)}
            sets:
              wide: %s
              large: wide | %s
        %s
        """
            .formatted(
                "n".repeat(100),
                "(".repeat(31),
                list,
                ")".repeat(31),
                join(operators + 1, " | ", i -> "s" + i),
                join(operators * 15 / 16, " | ", i -> "s" + i),
                join(operators + 1, "\n", i -> "      s%d: where v = %d".formatted(i, i)));
    String comment = "#" + "-".repeat(98) + "\n";
    return new JobFiles(dir)
        .events(100_000, i -> event(ids.of(i), 0, field("v", i % (operators + 1))))
        .job(
            job + comment.repeat((10 * characters - job.length()) / comment.length()),
            new Totals("distinct", 1, 100_000));
  }

  private static String field(String name, Object json) {
    return ",\"" + name + "\":" + json;
  }

  /** A number as a JSON string of at least this length. */
  private static String text(long number, int bytes) {
    String digits = Long.toString(number);
    return '"' + "x".repeat(Math.max(0, bytes - digits.length())) + digits + '"';
  }

  private static String join(int count, String separator, IntFunction<String> part) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }
}
