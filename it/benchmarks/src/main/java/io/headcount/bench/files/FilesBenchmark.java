package io.headcount.bench.files;

import io.headcount.bench.files.Engines.Result;
import io.headcount.bench.measure.Cost;
import io.headcount.bench.measure.Launcher;
import io.headcount.bench.measure.Median;
import io.headcount.bench.measure.Table;
import io.headcount.bench.measure.Tally;
import io.headcount.bench.traffic.Encoding;
import io.headcount.bench.traffic.Traffic;
import io.headcount.bench.traffic.VisitFiles;
import io.headcount.it.services.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times {@code ./headcount run} beside DuckDB and ClickHouse, and fails if any counts differ. */
@Command(
    name = "it/bench files",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Times ./headcount run beside DuckDB and ClickHouse, over the same files.")
public final class FilesBenchmark implements Callable<Integer> {
  private static final double PRUNE_RATIO = 1.2;

  @Option(names = "--job", description = "One of ${COMPLETION-CANDIDATES}.")
  private FileJob job = FileJob.DISTINCT;

  @Option(names = "--events", description = "By default 80 million, and 30 million for the funnel.")
  private @Nullable Long events;

  @Option(names = "--formats", split = ",", description = "Some of ${COMPLETION-CANDIDATES}.")
  private List<Encoding> formats = List.of(Encoding.JSON, Encoding.CSV, Encoding.PARQUET);

  @Option(names = "--contenders", split = ",", description = "Some of these.")
  private List<Engine> contenders = List.of(Engine.values());

  @Option(
      names = "--runs",
      description = "The floor, and a peer that takes a fifth longer than another, run once.")
  private int runs = 3;

  @Option(names = "--seed")
  private long seed = 1;

  @Option(names = "--inputs", description = "A folder that keeps the files for later commands.")
  private @Nullable Path inputs;

  private final Set<Tally.Counts> answers = new HashSet<>();

  /** The contenders that still run on one file, and what each has cost so far. */
  private record Race(
      Traffic traffic, Path file, List<Engine> entrants, Map<Engine, List<Cost>> costs) {}

  public static void main(String[] args) {
    var command = new CommandLine(new FilesBenchmark()).setCaseInsensitiveEnumValuesAllowed(true);
    System.exit(command.execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table =
        new Table("format | contender | runs | seconds | Headcount's lead | CPU seconds | peak MB");
    try (Scratch scratch = Scratch.create("files")) {
      VisitFiles files = new VisitFiles(Objects.requireNonNullElse(inputs, scratch.dir()), seed);
      try (Engines engines = new Engines(new Launcher(scratch.dir()).prepared(), files)) {
        List<Race> races = new ArrayList<>();
        for (Encoding format : formats) {
          Traffic traffic =
              job.traffic.events(events == null ? job.traffic.events() : events).encoding(format);
          List<Engine> entrants = new ArrayList<>(contenders);
          entrants.removeIf(engine -> engine.isPeer() && !job.queries.containsKey(engine));
          races.add(new Race(traffic, files.file(traffic), entrants, new EnumMap<>(Engine.class)));
        }
        // Formats and contenders take turns, so that a slow minute on the machine falls on all.
        for (int round = 0; round < runs; round++) {
          for (Race race : races) {
            runRound(engines, race);
          }
        }
        races.forEach(race -> print(table, race.traffic.encoding(), race.costs));
      }
    }
    if (answers.size() > 1 || answers.stream().anyMatch(counts -> counts.rows() == 0)) {
      System.out.println("FAILED: the counts differ, or are empty: " + answers);
      return 1;
    }
    return 0;
  }

  private void runRound(Engines engines, Race race) throws IOException, InterruptedException {
    // So that the first contender finds it in memory too.
    try (InputStream file = Files.newInputStream(race.file)) {
      file.transferTo(OutputStream.nullOutputStream());
    }
    for (Engine engine : race.entrants) {
      Result result = engines.run(engine, job, race.traffic);
      race.costs.computeIfAbsent(engine, absent -> new ArrayList<>()).add(result.cost());
      if (engine != Engine.FLOOR) {
        answers.add(result.counts());
      }
      System.err.printf(
          "%s, %s: %s, %s%n",
          race.traffic.encoding().format(), engine, result.cost(), result.counts());
    }
    double bound =
        PRUNE_RATIO
            * race.entrants.stream()
                .filter(Engine::isPeer)
                .mapToDouble(peer -> seconds(race.costs, peer))
                .min()
                .orElse(0);
    race.entrants.removeIf(
        engine ->
            engine == Engine.FLOOR || (engine.isPeer() && seconds(race.costs, engine) > bound));
  }

  private static void print(Table table, Encoding format, Map<Engine, List<Cost>> costs) {
    costs.forEach(
        (engine, each) -> {
          double lead = seconds(costs, engine) / seconds(costs, Engine.HEADCOUNT);
          table.row(
              "%s | %s | %d | %.2f | %s | %.1f | %,.0f",
              format.format(),
              engine,
              each.size(),
              seconds(costs, engine),
              engine.isPeer() && !Double.isNaN(lead) ? "%.2fx".formatted(lead) : "",
              Median.of(each, Cost::cpuSeconds),
              Median.of(each, Cost::peakMegabytes));
        });
  }

  private static double seconds(Map<Engine, List<Cost>> costs, Engine engine) {
    return Median.of(costs.getOrDefault(engine, List.of()), Cost::seconds);
  }
}
