package io.headcount.api;

import static io.headcount.api.SetExpr.ids;
import static io.headcount.api.SetExpr.previous;
import static io.headcount.api.SetExpr.set;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MetricTest {
  private static final Metric<String> DAILY = Metric.of("m", Windows.tumble(Duration.ofDays(1)));

  static Stream<Arguments> faults() {
    Metric<String> hop = Metric.of("m", Windows.hop(Duration.ofHours(1), Duration.ofMinutes(5)));
    return Stream.of(
        arguments("there is no set 'nobody'", DAILY.count("c", set("nobody"))),
        arguments(
            "a -> b -> a", DAILY.define(set("a"), set("b")).define(set("b"), previous(set("a")))),
        arguments("need a tumble or cumulate window", hop.count("c", previous(ids()))),
        arguments("look back 10000 windows", DAILY.count("c", previous(previous(ids(), 10_000)))),
        arguments("but got 'a'", DAILY.define(set("a"), ids()).events("n", set("a"))),
        arguments("earlier columns []", DAILY.compute("r", Formula.column("c")).count("c", ids())),
        arguments("only the by fields", DAILY.totals(Totals.of(List.of(List.of("city"))))),
        arguments("top orders by the columns [distinct]", DAILY.top(Top.of(1).descending("uv"))),
        arguments("top ranks per", DAILY.top(Top.of(1).descending("distinct").per("city"))),
        arguments("cannot also be in by", DAILY.by("f", e -> e).overlap("f", e -> e)),
        arguments("takes the place of columns", DAILY.events("n").overlap("f", e -> e)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("faults")
  void aMetricThatCannotBeEvaluatedIsRefusedByName(String message, Metric<String> metric) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Headcount.<String>ofLongIds(String::length).metric(metric))
        .withMessageContainingAll("metric 'm'", message);
  }

  @ParameterizedTest
  @CsvSource({"1h,7m", "1mo,1w", "1mo,2d", "48h,1d", "7d,7h", "1w,2d", "30d,1mo", "1m,1h"})
  void aStepMustDivideItsWindow(String size, String step) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Windows.hop(Span.parse(size), Span.parse(step)))
        .withMessageContaining("the step (%s) must divide the window size (%s)", step, size);
  }

  @Test
  void namedSetsThatDoubleAtEachLevelAreNotExpanded() {
    Metric<String> metric = DAILY.define(set("s0"), ids());
    for (int i = 1; i <= 100; i++) {
      metric = metric.define(set("s" + i), set("s" + (i - 1)).union(previous(set("s" + (i - 1)))));
    }
    Metric<String> counted = metric.count("c", set("s100"));
    counted.check();
    assertThat(counted.columnNames()).containsExactly("c");
  }
}
