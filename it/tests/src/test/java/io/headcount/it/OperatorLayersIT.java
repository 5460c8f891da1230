package io.headcount.it;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The layers inside {@code operators}. */
class OperatorLayersIT {
  /** From the top, by class name. The model is the rest of the API. */
  private static final List<String> LAYERS =
      List.of(
          "api.(Headcount|Counts|SetQuery)",
          "internal.runtime.graph..*",
          "internal.runtime.(audience|combine|dictionary|fold|merge|meaning)..*",
          "internal.runtime.export..*",
          "internal.runtime.task..*|api.(SlotHeap|Fatal|NeededOptions|SavedState|TieredCompaction)",
          "internal.wire..*|api.BitmapRow",
          "internal.eval.shard..*",
          "internal.eval.MetricKinds",
          "internal.eval.(?!events|kind|sets).*",
          "internal.eval.events..*",
          "internal.eval.kind..*",
          "internal.eval.sets..*",
          "internal.plan..*|api.(BitmapOutput|DueCohorts)",
          "internal.store..*",
          "internal.codec..*",
          "api..*");

  private static final int FIRST_WITHOUT_FLINK = LAYERS.indexOf("internal.eval.shard..*");

  private static final JavaClasses OPERATORS =
      new ClassFileImporter().importPath(Cli.ROOT.resolve("operators/target/classes"));

  @Test
  void onlyAMetricsCheckOfItselfReachesUpwards() {
    assertThat(uses().filter(use -> OPERATORS.contain(use.to.getName())))
        .filteredOn(use -> layer(use.from) > layer(use.to))
        .extracting(Use::toString)
        .containsOnly("api.Metric -> internal.eval.MetricKinds");
  }

  @Test
  void evaluationAndAllBelowItKnowNoFlink() {
    assertThat(uses().filter(use -> layer(use.from) >= FIRST_WITHOUT_FLINK))
        .isNotEmpty()
        .filteredOn(use -> use.to.getName().contains("flink"))
        .isEmpty();
  }

  @Test
  void stagesAndKindsKnowNothingOfEachOther() {
    slices()
        .matching("..runtime.(audience|combine|dictionary|fold|merge|meaning)..")
        .should()
        .notDependOnEachOther()
        .check(OPERATORS);
    slices()
        .matching("..eval.(distinct|overlap|retention|sequence|frequency|first|earlier|audience)..")
        .should()
        .notDependOnEachOther()
        .check(OPERATORS);
  }

  private record Use(JavaClass from, JavaClass to) {
    @Override
    public String toString() {
      return name(from) + " -> " + name(to);
    }
  }

  private static Stream<Use> uses() {
    return OPERATORS.stream()
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .map(use -> new Use(use.getOriginClass(), use.getTargetClass().getBaseComponentType()));
  }

  private static int layer(JavaClass type) {
    return IntStream.range(0, LAYERS.size())
        .filter(layer -> name(type).matches(LAYERS.get(layer)))
        .findFirst()
        .orElseThrow(() -> new AssertionError(name(type) + " is in no layer"));
  }

  private static String name(JavaClass type) {
    return type.getName().replaceAll("^io.headcount.|\\$.*", "");
  }
}
