package io.headcount.druid;

import static io.headcount.druid.UnionAggregatorTest.base64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.headcount.state.IdSet;
import java.util.List;
import java.util.Map;
import org.apache.druid.math.expr.Expr;
import org.apache.druid.math.expr.ExprEval;
import org.apache.druid.math.expr.ExprMacroTable;
import org.apache.druid.math.expr.ExpressionType;
import org.apache.druid.math.expr.InputBindings;
import org.apache.druid.math.expr.Parser;
import org.apache.druid.segment.serde.ComplexMetrics;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SetFunctionTest {
  private static final ExprMacroTable MACROS = new ExprMacroTable(List.copyOf(SetFunction.ALL));

  private final Map<String, Object> row =
      Map.of("a", IdSet.of(1, 2, 3, -1), "b", IdSet.of(2, 3, 4), "c", IdSet.of(3, -1), "n", 7L);

  @BeforeAll
  static void register() {
    ComplexMetrics.registerSerde(IdSetSerde.TYPE_NAME, new IdSetSerde());
  }

  @Test
  void functionsTakeManySetsAndChangeNone() {
    assertThat(eval("headcount_union(a, b, c)")).isEqualTo(IdSet.of(1, 2, 3, 4, -1));
    assertThat(eval("headcount_intersect(a, b, c)")).isEqualTo(IdSet.of(3));
    assertThat(eval("headcount_difference(a, b, c)")).isEqualTo(IdSet.of(1));
    assertThat(eval("headcount_size(a) * 10 + headcount_size(b)")).isEqualTo(43L);
  }

  @Test
  void nullIsTheEmptySet() {
    assertThat(eval("headcount_size(headcount_intersect(a, absent))")).isEqualTo(0L);
    assertThat(eval("headcount_size(headcount_difference(a, absent))")).isEqualTo(4L);
  }

  @Test
  void countInPlaceOfASetNamesTheRemedy() {
    assertThatThrownBy(() -> eval("headcount_intersect(a, n)"))
        .hasMessageContaining("headcountExpression");
  }

  @Test
  void setFromASubqueryKeepsItsMembers() {
    IdSet ids = IdSet.of(1, 1L << 40);
    ExpressionType type = ExpressionType.fromColumnType(IdSetSerde.TYPE);

    assertThat(ExprEval.ofType(type, base64(ids)).value()).isEqualTo(ids);
  }

  @Test
  void constantSetSurvivesBeingPrintedAndParsed() {
    IdSet ids = IdSet.of(1, 1L << 40);
    Expr constant =
        Parser.parse("complex_decode_base64('headcountIds', '%s')".formatted(base64(ids)), MACROS)
            .eval(InputBindings.nilBindings())
            .toExpr();

    assertThat(eval(constant.stringify())).isEqualTo(ids);
  }

  private Object eval(String expression) {
    return Parser.parse(expression, MACROS)
        .eval(InputBindings.forMap(row, InputBindings.nilBindings()))
        .value();
  }
}
