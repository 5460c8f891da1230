package io.headcount.job.compile;

import io.headcount.api.Audience;
import io.headcount.api.Column;
import io.headcount.api.Field;
import io.headcount.api.Formula;
import io.headcount.api.IdKind;
import io.headcount.api.Metric;
import io.headcount.api.Retention;
import io.headcount.api.SetExpr;
import io.headcount.job.event.ComputedField;
import io.headcount.job.event.Event;
import io.headcount.job.event.Fields;
import io.headcount.job.event.GroupField;
import io.headcount.job.event.KindReader;
import io.headcount.job.event.Use;
import io.headcount.job.event.Where;
import io.headcount.job.event.ids.IdSpec;
import io.headcount.job.event.ids.IdType;
import io.headcount.job.language.Condition;
import io.headcount.job.language.Literal;
import io.headcount.job.language.NamedSets;
import io.headcount.job.language.Names;
import io.headcount.job.language.Term;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the parts of one metric to the public API, each method giving the metric with one more.
 * It notes what those parts read of an event.
 */
public final class MetricCompiler {
  private static final List<String> FUNCTIONS =
      List.of("count", "events", "sum", "min", "max", "avg");

  private final Fields fields;
  private final InputSpec input;
  private final NamedSets sets;
  private final List<String> kinds;
  private final Map<String, Audience> audiences;
  private final List<String> columns;
  private final Needs needs = new Needs();

  /**
   * For all the job's fields, the metric's sets, the names of the further kinds of id, the job's
   * audiences, and the names of the metric's columns.
   */
  public MetricCompiler(
      Fields fields,
      InputSpec input,
      NamedSets sets,
      List<String> kinds,
      Map<String, Audience> audiences,
      List<String> columns) {
    this.audiences = audiences;
    this.kinds = kinds;
    this.input = input;
    this.fields = fields;
    this.sets = sets;
    this.columns = columns;
  }

  /** What a column aggregates, if it does. */
  public static List<Term> valuesOf(Term column) {
    return column instanceof Term.Call call && FUNCTIONS.contains(call.function())
        ? call.arguments().stream().limit(1).toList()
        : List.of();
  }

  public Metric<Event> where(Metric<Event> metric, Condition condition) {
    Where where = EventLogic.compile(condition, fields, input.time());
    needs.where(where);
    return metric.where(where.passes());
  }

  /** Adds a {@code where} set of a further kind of id, or else of the job's own. */
  public Metric<Event> set(
      Metric<Event> metric, String name, @Nullable String kind, Condition condition) {
    Where where = EventLogic.compile(condition, fields, input.time());
    needs.set(name, where);
    SetExpr.Named set = SetExpr.set(name);
    return kind == null
        ? metric.where(set, where.passes())
        : metric.where(set, kind(kind, set), where.passes());
  }

  public Metric<Event> define(Metric<Event> metric, String name, SetExpr set) {
    return preparedFor(set, metric).define(SetExpr.set(name), set);
  }

  public Metric<Event> retention(Metric<Event> metric, Retention cohorts) {
    return preparedFor(cohorts.cohort().union(cohorts.returning()), metric).retention(cohorts);
  }

  public Metric<Event> by(Metric<Event> metric, String field) {
    ComputedField computed = fields.computed(field);
    if (computed == null || !computed.isUnnested()) {
      return metric.by(field, group(field));
    }
    int slot = needs.add(fields.use(field, Use.Kind.ANY), SetExpr.ids());
    return metric.byEach(field, needs.lists.add(slot));
  }

  public Field<Event, String> group(String field) {
    return new GroupField(needs.add(fields.use(field, Use.Kind.GROUP), SetExpr.ids()));
  }

  public Metric<Event> having(Metric<Event> metric, Condition condition) {
    return metric.having(new RowLogic(metric.columnNames()).compile(condition));
  }

  public Metric<Event> column(Metric<Event> metric, String name, Term term) {
    if (term instanceof Term.OfSets call && call.function().equals("count")) {
      checkArguments(call.sets(), 1, 1, "count(SET)");
      SetExpr set = sets.known(call.sets().get(0));
      return preparedFor(set, metric).count(name, set);
    }
    if (term instanceof Term.OfSets call) {
      checkArguments(call.sets(), 0, 1, "events() or events(SET)");
      return metric.events(
          name, call.sets().isEmpty() ? SetExpr.ids() : eventsOf("events", call.sets().get(0)));
    }
    if (term instanceof Term.Call call) {
      return aggregate(metric, name, call.function(), call.arguments());
    }
    return metric.compute(name, formula(term, columns.subList(0, columns.indexOf(name))));
  }

  private Metric<Event> aggregate(
      Metric<Event> metric, String name, String function, List<Term> arguments) {
    if (!FUNCTIONS.contains(function)) {
      throw new IllegalArgumentException(Names.unknown("function", function, FUNCTIONS));
    }
    checkArguments(arguments, 1, 2, "%1$s(FIELD) or %1$s(FIELD, SET)".formatted(function));
    SetExpr.Named set =
        arguments.size() == 1
            ? SetExpr.ids()
            : eventsOf(
                function,
                arguments.get(1) instanceof Term.Name named ? SetExpr.set(named.name()) : null);
    String field = arguments.get(0).label();
    int slot = needs.add(fields.use(field, Use.Kind.NUMBER), set);
    var aggregate = Column.Function.valueOf(function.toUpperCase(Locale.ROOT));
    return metric.aggregate(name, aggregate, field, event -> event.number(slot), set);
  }

  /** Completes the metric with what it makes of values that cannot be read. */
  public Metric<Event> finish(Metric<Event> metric) {
    for (ComputedField field : fields.computed()) {
      if (field.name().equals(input.id().field())) {
        needs.add(fields.use(field.name(), Use.Kind.ANY), SetExpr.ids());
      }
    }
    if (fields.where() != null) {
      return metric.where(event -> !event.isInDoubt()).unreadable(needs);
    }
    return needs.isEmpty() ? metric : metric.unreadable(needs);
  }

  /** Has decoders also read what this metric does. */
  public Fields addReads(Fields others) {
    return others.reading(needs.uses(), needs);
  }

  /** A metric has a further kind of id, or an audience, only if it names it. */
  private Metric<Event> preparedFor(SetExpr set, Metric<Event> metric) {
    for (SetExpr part : NamedSets.within(set).toList()) {
      if (part instanceof SetExpr.Named named) {
        Audience list = audiences.get(named.name());
        metric = withKind(list == null ? named.name() : list.kind(), metric);
        if (list != null && !metric.audiences().containsKey(list.name())) {
          metric = metric.audience(list);
        }
      } else if (input.time().timeless()
          && (part instanceof SetExpr.Sequence || part instanceof SetExpr.First)) {
        throw new IllegalArgumentException(
            "sequence and first go by the order of events, so they need input.time");
      }
    }
    return metric;
  }

  private Metric<Event> withKind(String name, Metric<Event> metric) {
    return kinds.contains(name) && !metric.kindSets().containsKey(name)
        ? metric.ids(kind(name, SetExpr.set(name)))
        : metric;
  }

  private IdKind<Event> kind(String name, SetExpr.Named readFor) {
    var reader = new KindReader(kinds.indexOf(name));
    IdSpec id = fields.kinds().get(reader.kind());
    needs.add(fields.use(id.field(), Use.Kind.ANY), readFor);
    needs.add(fields.use(id.field(), Use.Kind.ID), readFor);
    boolean strings = id.type() == IdType.STRING;
    return new IdKind<>(name, id.type().label(), strings ? null : reader, strings ? reader : null);
  }

  /** Resolves an argument that selects events rather than ids. */
  private SetExpr.Named eventsOf(String function, @Nullable SetExpr set) {
    if (set != null
        && sets.known(set) instanceof SetExpr.Named named
        && !sets.definitions().containsKey(named.name())
        && !audiences.containsKey(named.name())) {
      // Every kind of id has the same events.
      return kinds.contains(named.name()) ? SetExpr.ids() : named;
    }
    throw new IllegalArgumentException(
        function + " takes a 'where' set, since an expression over ids selects no events");
  }

  private static void checkArguments(List<?> given, int least, int most, String usage) {
    if (given.size() < least || given.size() > most) {
      throw new IllegalArgumentException("wrong number of arguments; write " + usage);
    }
  }

  private Formula formula(Term term, List<String> earlier) {
    if (term instanceof Literal.Decimal number) {
      return Formula.number(number.value());
    }
    if (term instanceof Term.Name column) {
      return reference(column.name(), earlier);
    }
    if (term instanceof Term.Arithmetic arithmetic && "+-*/".indexOf(arithmetic.operator()) >= 0) {
      Formula left = formula(arithmetic.left(), earlier);
      Formula right = formula(arithmetic.right(), earlier);
      return switch (arithmetic.operator()) {
        case '+' -> left.plus(right);
        case '-' -> left.minus(right);
        case '*' -> left.times(right);
        default -> left.dividedBy(right);
      };
    }
    throw new IllegalArgumentException(
        term instanceof Term.Call || term instanceof Term.OfSets
            ? "arithmetic takes earlier columns and numbers; give each aggregate a column of its own"
            : "a column is an aggregate, or + - * / of earlier columns and numbers, not " + term);
  }

  private Formula reference(String name, List<String> earlier) {
    if (earlier.contains(name)) {
      return Formula.column(name);
    }
    if (columns.contains(name)) {
      throw new IllegalArgumentException(
          "arithmetic takes earlier columns only, and '%s' is not above this one".formatted(name));
    }
    throw new IllegalArgumentException(
        sets.names().contains(name)
            ? "'%1$s' is a set; write count(%1$s)".formatted(name)
            : Names.unknown("column", name, earlier));
  }
}
