package io.headcount.bench.fields;

import io.headcount.bench.measure.Table;
import io.headcount.bench.measure.WarmJobs;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Runs a job with three computed fields, and one that reads the same values ready-made from the
 * same file. They take turns in one JVM, and must give the same rows.
 */
@Command(
    name = "it/bench fields",
    mixinStandardHelpOptions = true,
    description = "Compares computed fields with fields that the records hold.")
public final class FieldsBenchmark implements Callable<Integer> {
  private static final String PLAIN =
      """
      input: {files: %s, id: visitor, time: ts}
      metrics:
        hourly: {window: tumble(1h), by: [path, band]}
      """;
  private static final String FIELDS =
      """
      fields:
        visitor: coalesce(user_id, anonymous_id)
        path: lower(parse_url(url, 'PATH'))
        band: CASE WHEN price < 10 THEN 'low' WHEN price < 100 THEN 'mid' ELSE 'high' END
      """;

  @Option(names = "--events", description = "Default: ${DEFAULT-VALUE}.")
  private int events = 12_000_000;

  @Option(names = "--runs", description = "After one to warm up. Default: ${DEFAULT-VALUE}.")
  private int runs = 5;

  public static void main(String[] args) {
    System.exit(new CommandLine(new FieldsBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    Random random = new Random(1);
    var results =
        WarmJobs.race(List.of(PLAIN, FIELDS + PLAIN), events, i -> event(i, random), runs);
    if (!results.get(0).counts().equals(results.get(1).counts())) {
      throw new IllegalStateException("the two jobs give different rows");
    }
    double plain = results.get(0).eventsPerSecond();
    double computed = results.get(1).eventsPerSecond();
    new Table("ready-made, events/s | computed, events/s | share")
        .row("%,.0f | %,.0f | %.0f%%", plain, computed, 100 * computed / plain);
    return 0;
  }

  /** There are 100 paths, and no two URLs have the same query. */
  private static String event(int index, Random random) {
    int visitor = random.nextInt(1_000_000);
    int page = random.nextInt(100);
    int cents = random.nextInt(20_000);
    return ("{\"ts\":" + (1_772_000_000_000L + index))
        + (",\"user_id\":" + (visitor % 3 == 0 ? null : visitor))
        + (",\"anonymous_id\":" + visitor + ",\"visitor\":" + visitor)
        + (",\"url\":\"https://shop.example/Items/" + page + "?ref=" + index)
        + ("\",\"path\":\"/items/" + page)
        + ("\",\"price\":" + cents / 100 + "." + cents / 10 % 10 + cents % 10)
        + (",\"band\":\"" + (cents < 1_000 ? "low" : cents < 10_000 ? "mid" : "high") + "\"}");
  }
}
