package io.headcount.bench.kinds;

import io.headcount.bench.measure.Table;
import io.headcount.bench.measure.WarmJobs;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times jobs that count one kind of id and two, over the same file. */
@Command(
    name = "it/bench kinds",
    mixinStandardHelpOptions = true,
    description = "Compares counting two kinds of id with counting one.")
public final class KindsBenchmark implements Callable<Integer> {
  private static final String JOB =
      """
      input: {files: %%s, time: ts, id: {field: user, type: %s}, ids: {%s}}
      metrics:
        hourly: {window: tumble(1h), by: [page], columns: {users: count(ids)%s}}
      """;

  /** The type of users, and of devices if they are counted. The first of each three is the base. */
  private static final List<String> CASES =
      List.of("int64", "int64 int64", "int64 string", "string", "string int64", "string string");

  @Option(names = "--events", description = "Default: ${DEFAULT-VALUE}.")
  private int events = 36_000_000;

  @Option(names = "--runs", description = "After one to warm up. Default: ${DEFAULT-VALUE}.")
  private int runs = 3;

  public static void main(String[] args) {
    System.exit(new CommandLine(new KindsBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    Random random = new Random(1);
    List<String> jobs = CASES.stream().map(KindsBenchmark::job).toList();
    var results = WarmJobs.race(jobs, events, i -> event(i, random), runs);
    Table table = new Table("users, devices | events/s | time, against users alone");
    for (int i = 0; i < CASES.size(); i++) {
      double speed = results.get(i).eventsPerSecond();
      double alone = results.get(i / 3 * 3).eventsPerSecond();
      table.row("%s | %,.0f | %.2fx", CASES.get(i).replace(" ", ", "), speed, alone / speed);
    }
    return 0;
  }

  private static String job(String types) {
    String[] type = types.split(" ", -1);
    boolean two = type.length == 2;
    return JOB.formatted(
        type[0],
        two ? "devices: {field: device, type: %s}".formatted(type[1]) : "",
        two ? ", devices: count(devices)" : "");
  }

  /** A million users with two devices each, on 100 pages, a thousand events a second. */
  private static String event(int index, Random random) {
    int user = random.nextInt(1_000_000);
    return ("{\"ts\":" + (1_772_000_000_000L + index) + ",\"user\":" + user)
        + (",\"device\":" + (2 * user + random.nextInt(2)))
        + (",\"page\":\"/items/" + random.nextInt(100) + "\",\"action\":\"view\"}");
  }
}
