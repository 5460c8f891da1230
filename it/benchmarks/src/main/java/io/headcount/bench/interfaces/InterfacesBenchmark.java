package io.headcount.bench.interfaces;

import static java.util.stream.Collectors.joining;

import io.headcount.bench.interfaces.Ways.Way;
import io.headcount.bench.measure.Table;
import io.headcount.bench.measure.Tally;
import io.headcount.bench.traffic.VisitFiles;
import io.headcount.it.services.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times each feature through each way in, and fails if their counts differ. */
@Command(
    name = "it/bench interfaces",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description =
        "Times each feature through the job file, the Java API, Flink SQL, count and query, in one warm JVM.")
public final class InterfacesBenchmark implements Callable<Integer> {
  private static final long WARMING_EVENTS = 2_000_000;

  @Option(names = "--features", split = ",", description = "Some of these.")
  private List<Ask> asks = List.of(Ask.values());

  @Option(names = "--interfaces", split = ",", description = "Some of these.")
  private List<Way> ways = List.of(Way.values());

  @Option(names = "--events", split = ",", description = "The size of each input.")
  private List<Long> sizes = List.of(20_000L, 5_000_000L);

  @Option(names = "--seed")
  private long seed = 1;

  @Option(names = "--inputs", description = "A folder that keeps the files for later commands.")
  private @Nullable Path inputs;

  public static void main(String[] args) {
    var command =
        new CommandLine(new InterfacesBenchmark()).setCaseInsensitiveEnumValuesAllowed(true);
    System.exit(command.execute(args));
  }

  @Override
  public Integer call() throws Exception {
    boolean agree = true;
    try (Scratch scratch = Scratch.create("interfaces")) {
      Path dir = Files.createDirectories(Objects.requireNonNullElse(inputs, scratch.dir()));
      Ways all = new Ways(new VisitFiles(dir.toAbsolutePath(), seed));
      for (Way way : ways) {
        all.run(way, Ask.PLAIN, Ask.PLAIN.traffic(WARMING_EVENTS));
      }
      Table table =
          new Table(
              "feature | events | "
                  + ways.stream().map(way -> way + ", s").collect(joining(" | ")));
      for (long events : sizes) {
        for (Ask ask : asks) {
          agree &= compare(all, ask, events, table);
        }
      }
    }
    return agree ? 0 : 1;
  }

  /** Prints a row, and says whether the counts agree. */
  private boolean compare(Ways all, Ask ask, long events, Table table) throws Exception {
    Map<Way, Tally.Counts> counts = new EnumMap<>(Way.class);
    List<String> cells = new ArrayList<>();
    for (Way way : ways) {
      if (way.offers(ask)) {
        Ways.Result result = all.run(way, ask, ask.traffic(events));
        counts.put(way, result.counts());
        cells.add(String.format(Locale.ROOT, "%.2f", result.seconds()));
      } else {
        cells.add("");
      }
    }
    table.row("%s | %,d | %s", ask, events, String.join(" | ", cells));
    if (Set.copyOf(counts.values()).size() > 1 || counts.containsValue(Tally.Counts.NONE)) {
      System.out.println("FAILED: the counts differ, or are empty: " + counts);
      return false;
    }
    return true;
  }
}
