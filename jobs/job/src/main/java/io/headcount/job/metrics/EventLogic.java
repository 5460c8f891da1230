package io.headcount.job.metrics;

import io.headcount.api.Filter;
import io.headcount.api.Row;
import io.headcount.job.expr.Condition;
import io.headcount.job.expr.Condition.Operator;
import io.headcount.job.expr.LikePattern;
import io.headcount.job.expr.Literal;
import io.headcount.job.input.Event;
import io.headcount.job.input.Fields;
import io.headcount.job.input.number.NumberConstant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Compiles {@code where} predicates. The filters allocate nothing of their own. */
final class EventLogic extends Logic<Event> {
  private final Fields fields;

  EventLogic(Fields fields) {
    this.fields = fields;
  }

  @Override
  Filter<Event> leaf(Condition condition, boolean wanted) {
    if (condition instanceof Condition.Compare compare) {
      Operator operator = wanted ? compare.operator() : compare.operator().negated();
      return compare(compare.field(), operator, compare.literal());
    }
    if (condition instanceof Condition.In in) {
      return in(in, wanted);
    }
    if (condition instanceof Condition.Like like) {
      LikePattern pattern = like.pattern();
      return text(like.field(), text -> pattern.matches(text) == wanted);
    }
    int slot = fields.slot(((Condition.IsNull) condition).field());
    return event -> event.isNull(slot) == wanted;
  }

  private Filter<Event> compare(String field, Operator operator, Literal literal) {
    if (literal instanceof Literal.Decimal number) {
      int slot = fields.numberSlot(field);
      var constant = new NumberConstant(number.value());
      return event -> {
        int order = event.compareNumber(slot, constant);
        return order != Event.NO_NUMBER && operator.holds(order);
      };
    }
    if (literal instanceof Literal.Bool bool) {
      int slot = fields.slot(field);
      return event -> {
        Boolean value = event.bool(slot);
        return value != null && operator.holds(Boolean.compare(value, bool.value()));
      };
    }
    String constant = ((Literal.Text) literal).value();
    return switch (operator) {
      case EQUAL -> {
        int slot = fields.slot(field);
        yield event -> constant.equals(event.text(slot));
      }
      case NOT_EQUAL -> text(field, text -> !constant.equals(text));
      default -> text(field, text -> operator.holds(Row.TEXT_ORDER.compare(text, constant)));
    };
  }

  private Filter<Event> in(Condition.In in, boolean wanted) {
    List<Literal> literals = in.literals();
    if (literals.get(0) instanceof Literal.Text) {
      Set<String> texts = new HashSet<>();
      literals.forEach(literal -> texts.add(((Literal.Text) literal).value()));
      return text(in.field(), text -> texts.contains(text) == wanted);
    }
    if (literals.get(0) instanceof Literal.Bool) {
      return compareEach(in, wanted);
    }
    int slot = fields.numberSlot(in.field());
    NumberConstant[] sorted =
        literals.stream()
            .map(literal -> ((Literal.Decimal) literal).value())
            .sorted()
            .map(NumberConstant::new)
            .toArray(NumberConstant[]::new);
    return event -> isAmong(event, slot, sorted, wanted);
  }

  private static boolean isAmong(Event event, int slot, NumberConstant[] sorted, boolean wanted) {
    int low = 0;
    int high = sorted.length - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      int order = event.compareNumber(slot, sorted[middle]);
      if (order == Event.NO_NUMBER) {
        return false;
      } else if (order == 0) {
        return wanted;
      } else if (order < 0) {
        high = middle - 1;
      } else {
        low = middle + 1;
      }
    }
    return !wanted;
  }

  private Filter<Event> text(String field, Filter<String> passes) {
    int slot = fields.slot(field);
    return event -> {
      String text = event.text(slot);
      return text != null && passes.test(text);
    };
  }
}
