package io.headcount.druid;

import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.inject.Binder;
import com.google.inject.multibindings.Multibinder;
import io.headcount.state.IdSet;
import java.util.List;
import org.apache.druid.initialization.DruidModule;
import org.apache.druid.math.expr.ExprMacroTable.ExprMacro;
import org.apache.druid.segment.serde.ComplexMetrics;
import org.apache.druid.sql.calcite.aggregation.SqlAggregator;
import org.apache.druid.sql.calcite.expression.SqlOperatorConversion;

/** Registers the id set column type, its aggregator and its functions with Druid. */
public final class HeadcountModule implements DruidModule {

  @Override
  public List<? extends Module> getJacksonModules() {
    return List.of(
        new SimpleModule("headcount")
            .addSerializer(IdSet.class, new IdSetJson())
            .registerSubtypes(
                new NamedType(UnionAggregatorFactory.class, "headcountUnion"),
                new NamedType(SetPostAggregator.class, "headcountExpression")));
  }

  @Override
  public void configure(Binder binder) {
    ComplexMetrics.registerSerde(IdSetSerde.TYPE_NAME, new IdSetSerde());
    for (SetFunction function : SetFunction.ALL) {
      Multibinder.newSetBinder(binder, ExprMacro.class).addBinding().toInstance(function);
      Multibinder.newSetBinder(binder, SqlOperatorConversion.class)
          .addBinding()
          .toInstance(SqlFunctions.scalar(function));
    }
    for (SqlAggregator aggregate : SqlFunctions.aggregates()) {
      Multibinder.newSetBinder(binder, SqlAggregator.class).addBinding().toInstance(aggregate);
    }
  }
}
