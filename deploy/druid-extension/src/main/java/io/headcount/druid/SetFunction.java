package io.headcount.druid;

import io.headcount.state.IdSet;
import java.util.List;
import java.util.function.Function;
import org.apache.druid.math.expr.Expr;
import org.apache.druid.math.expr.ExprEval;
import org.apache.druid.math.expr.ExprMacroTable;
import org.apache.druid.math.expr.ExpressionType;
import org.apache.druid.segment.column.ColumnType;

/**
 * A function over sets in Druid's expression language. Null, as from an outer join, is the empty
 * set. No function changes its arguments.
 *
 * @param variadic whether it takes two or more sets, and not exactly one
 */
record SetFunction(
    String name, boolean variadic, ColumnType resultType, Function<List<IdSet>, Object> body)
    implements ExprMacroTable.ExprMacro {

  static final List<SetFunction> ALL =
      List.of(
          new SetFunction("headcount_size", false, ColumnType.LONG, sets -> sets.get(0).size()),
          new SetFunction("headcount_union", true, IdSetSerde.TYPE, IdSet::unionOf),
          new SetFunction("headcount_intersect", true, IdSetSerde.TYPE, IdSet::intersectionOf),
          new SetFunction("headcount_difference", true, IdSetSerde.TYPE, SetFunction::difference));

  private static IdSet difference(List<IdSet> sets) {
    IdSet rest = sets.get(0).copy();
    sets.subList(1, sets.size()).forEach(rest::removeAll);
    return rest;
  }

  @Override
  public Expr apply(List<Expr> arguments) {
    if (variadic) {
      validationHelperCheckMinArgumentCount(arguments, 2);
    } else {
      validationHelperCheckArgumentCount(arguments, 1);
    }
    ExpressionType type = ExpressionType.fromColumnTypeStrict(resultType);
    return new ExprMacroTable.BaseScalarMacroFunctionExpr(this, arguments) {
      @Override
      public ExprEval<?> eval(ObjectBinding row) {
        List<IdSet> sets = args.stream().map(arg -> operand(arg, row)).toList();
        return ExprEval.ofType(type, body.apply(sets));
      }

      @Override
      public ExpressionType getOutputType(InputBindingInspector inspector) {
        return type;
      }
    };
  }

  private IdSet operand(Expr argument, Expr.ObjectBinding row) {
    Object value = argument.eval(row).value();
    if (value instanceof Number) {
      throw validationFailed(
          "takes id sets, but %s is a number; over aggregators, use a post-aggregator of type"
              + " headcountExpression",
          argument.stringify());
    }
    return IdSetJson.read(value);
  }
}
