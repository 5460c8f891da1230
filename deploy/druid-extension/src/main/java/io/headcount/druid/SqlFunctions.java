package io.headcount.druid;

import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.druid.query.aggregation.AggregatorFactory;
import org.apache.druid.query.aggregation.post.FinalizingFieldAccessPostAggregator;
import org.apache.druid.segment.column.ColumnType;
import org.apache.druid.sql.calcite.aggregation.Aggregation;
import org.apache.druid.sql.calcite.aggregation.SqlAggregator;
import org.apache.druid.sql.calcite.expression.DirectOperatorConversion;
import org.apache.druid.sql.calcite.expression.DruidExpression;
import org.apache.druid.sql.calcite.expression.Expressions;
import org.apache.druid.sql.calcite.expression.OperatorConversions;
import org.apache.druid.sql.calcite.expression.OperatorConversions.OperatorBuilder;
import org.apache.druid.sql.calcite.expression.SqlOperatorConversion;
import org.apache.druid.sql.calcite.planner.Calcites;
import org.apache.druid.sql.calcite.planner.PlannerContext;
import org.apache.druid.sql.calcite.rel.InputAccessor;
import org.apache.druid.sql.calcite.rel.VirtualColumnRegistry;
import org.apache.druid.sql.calcite.table.RowSignatures;
import org.jspecify.annotations.Nullable;

/** The SQL face of the aggregator and of each {@link SetFunction}. */
final class SqlFunctions {

  private SqlFunctions() {}

  static List<SqlAggregator> aggregates() {
    return List.of(Union.named("HEADCOUNT", true), Union.named("HEADCOUNT_SET", false));
  }

  static SqlOperatorConversion scalar(SetFunction function) {
    return new DirectOperatorConversion(
        overSets(
            OperatorConversions.operatorBuilder(function.name().toUpperCase(Locale.ROOT)),
            function.variadic() ? SqlOperandCountRanges.from(2) : SqlOperandCountRanges.of(1),
            function.resultType()),
        function.name());
  }

  private static <F extends SqlFunction> F overSets(
      OperatorBuilder<F> function, SqlOperandCountRange operands, ColumnType result) {
    return function
        .operandTypeChecker(
            OperandTypes.repeat(operands, RowSignatures.complexTypeChecker(IdSetSerde.TYPE)))
        .operandTypeInference(InferTypes.FIRST_KNOWN)
        .returnTypeInference(
            call -> RowSignatures.columnTypeToRelDataType(call.getTypeFactory(), result, false))
        .build();
  }

  /** Yields the union's size if it {@code counts}, and otherwise the union. */
  private record Union(SqlAggFunction calciteFunction, boolean counts) implements SqlAggregator {

    static Union named(String name, boolean counts) {
      return new Union(
          overSets(
              OperatorConversions.aggregatorBuilder(name),
              SqlOperandCountRanges.of(1),
              counts ? ColumnType.LONG : IdSetSerde.TYPE),
          counts);
    }

    @Override
    public @Nullable Aggregation toDruidAggregation(
        PlannerContext planner,
        VirtualColumnRegistry virtualColumns,
        String name,
        AggregateCall call,
        InputAccessor input,
        List<Aggregation> existing,
        boolean finalizeAggregations) {
      RexNode operand = input.getField(call.getArgList().get(0));
      DruidExpression sets =
          Expressions.toDruidExpression(planner, input.getInputRowSignature(), operand);
      if (sets == null) {
        return null;
      }
      String column =
          sets.isDirectColumnAccess()
              ? sets.getDirectColumn()
              : virtualColumns.getOrCreateVirtualColumnForExpression(sets, IdSetSerde.TYPE);
      if (!counts || !finalizeAggregations) {
        return Aggregation.create(new UnionAggregatorFactory(name, column, counts));
      }
      // Druid does not finalize a subquery's aggregators, and the outer query expects a number.
      AggregatorFactory union =
          new UnionAggregatorFactory(Calcites.makePrefixedName(name, "a"), column, true);
      return Aggregation.create(
          List.of(union), new FinalizingFieldAccessPostAggregator(name, union.getName()));
    }
  }
}
