package io.headcount.job.config;

import static java.util.Objects.requireNonNull;

import io.headcount.api.Audience;
import io.headcount.api.Metric;
import io.headcount.api.Retention;
import io.headcount.api.SetExpr;
import io.headcount.api.Span;
import io.headcount.api.Top;
import io.headcount.api.Totals;
import io.headcount.api.WindowCalendar;
import io.headcount.api.Windows;
import io.headcount.job.compile.InputSpec;
import io.headcount.job.compile.MetricCompiler;
import io.headcount.job.event.Event;
import io.headcount.job.event.Fields;
import io.headcount.job.language.Condition;
import io.headcount.job.language.NamedSets;
import io.headcount.job.language.Names;
import io.headcount.job.language.Syntax;
import io.headcount.job.language.Term;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code metrics}. It is read in two steps, since the job's fields must be known from
 * all its metrics before any is compiled.
 */
final class MetricSection {
  private static final Pattern WINDOW =
      Pattern.compile("(\\w++)\\s*+\\(([^,()]++)(?:,([^,()]++))?\\)");
  private static final Pattern ORDER = Pattern.compile("(?is)(.*\\S)\\s+(asc|desc)");

  private static final Pattern BARE_PREDICATE =
      Pattern.compile("(?is)[^\"`]*([=<>']|\\b(in|is|between)\\b).*");

  private final Section section;
  private final KindsSection kinds;
  private final Map<String, Audience> audiences;
  private final @Nullable Condition where;

  /** Sorted, so that reordering the sets changes nothing that a savepoint holds. */
  private final Map<String, Condition> whereSets = new TreeMap<>();

  private final NamedSets sets =
      new NamedSets(new ArrayList<>(List.of(SetExpr.ids().name())), new LinkedHashMap<>());
  private final Map<String, Term> columns = new LinkedHashMap<>();
  private Metric<Event> metric;

  MetricSection(
      String name,
      Section section,
      WindowCalendar calendar,
      KindsSection kinds,
      Map<String, Audience> audiences) {
    this.audiences = audiences;
    this.kinds = kinds;
    this.section =
        section.allowKeys(
            "window",
            "where",
            "by",
            "totals",
            "sets",
            "columns",
            "having",
            "top",
            "overlap",
            "retention",
            "title");
    Windows windows = section.get("window").convert(MetricSection::windows).in(calendar);
    metric = section.locate(() -> Metric.of(name, windows));
    where = InputSection.where(section);
    sets.names().addAll(kinds.names());
    sets.names().addAll(audiences.keySet());
    sets.names().addAll(section.get("sets").entries().keySet());
    section.get("sets").entries().forEach(this::readSet);
    section
        .get("columns")
        .entries()
        .forEach((column, value) -> columns.put(column, valueOf(value).convert(Syntax::value)));
  }

  private static Section valueOf(Section column) {
    return column.isMap() ? column.allowKeys("value", "title").get("value") : column;
  }

  /** Adds the fields and expressions that the metric names. */
  void addFieldsTo(FieldsSection fields) {
    fields.addPredicate(section.get("where"), where);
    whereSets.forEach((name, set) -> fields.addPredicate(section.get("sets").get(name), set));
    fields.addGroups(section.get("by"), section.get("by").names());
    columns.forEach(
        (name, column) ->
            MetricCompiler.valuesOf(column)
                .forEach(value -> fields.addValue(section.get("columns").get(name), value)));
    fields.addGroup(section.get("overlap"));
  }

  MetricCompiler compiler(Fields fields, InputSpec input) {
    return new MetricCompiler(
        fields, input, sets, kinds.names(), audiences, List.copyOf(columns.keySet()));
  }

  /** Call it once. */
  Metric<Event> compile(MetricCompiler compiler) {
    addSets(compiler);
    for (String field : section.get("by").names()) {
      apply(section.get("by"), m -> compiler.by(m, field));
    }
    apply(section.get("totals"), m -> m.totals(totals(section.get("totals"))));
    columns.forEach(
        (name, term) ->
            apply(section.get("columns").get(name), m -> compiler.column(m, name, term)));
    apply(section.get("overlap"), m -> overlap(compiler));
    if (section.entries().containsKey("retention")) {
      change(section.get("retention"), m -> compiler.retention(m, retention()));
    }
    Section having = section.get("having");
    apply(having, m -> compiler.having(m, Syntax.predicate(having.text())));
    apply(section.get("top"), m -> m.top(top(section.get("top"))));
    apply(section, compiler::finish);
    return metric;
  }

  private void apply(Section part, UnaryOperator<Metric<Event>> change) {
    if (part.isPresent()) {
      change(part, change);
    }
  }

  /** Blames the section if the change makes the metric faulty. */
  private void change(Section part, UnaryOperator<Metric<Event>> change) {
    part.run(
        () -> {
          metric = change.apply(metric);
          metric.check();
        });
  }

  private void readSet(String name, Section set) {
    if (kinds.names().contains(name)) {
      throw set.error("input.ids has a kind of this name; give this set another");
    }
    if (audiences.containsKey(name)) {
      throw set.error("an audience has this name; give this set another");
    }
    if (name.equals(SetExpr.ids().name())) {
      throw set.error("'ids' is built in; give this set another name");
    }
    boolean hasWhere = !KindsSection.predicateOf(set.text()).equals(set.text().strip());
    if (hasWhere) {
      whereSets.put(name, set.convert(text -> Syntax.predicate(KindsSection.predicateOf(text))));
    } else if (BARE_PREDICATE.matcher(set.text()).matches()) {
      throw set.error("a predicate needs 'where' in front: where " + set.written());
    } else {
      sets.definitions().put(name, set.convert(text -> sets.known(Syntax.setExpr(text))));
    }
  }

  private void addSets(MetricCompiler compiler) {
    List<String> meaning = new ArrayList<>();
    if (where != null) {
      apply(section.get("where"), m -> compiler.where(m, where));
      meaning.add("where " + where);
    }
    Section all = section.get("sets");
    whereSets.forEach(
        (name, condition) -> {
          apply(
              all.get(name),
              m -> compiler.set(m, name, kinds.kindOf(all.get(name).text()), condition));
          meaning.add(name + ": where " + condition);
        });
    metric = metric.meaning(String.join("; ", meaning));
    sets.definitions().keySet().stream()
        .flatMap(name -> all.get(name).locate(() -> sets.partsOf(SetExpr.set(name))).stream())
        .distinct()
        .forEach(
            name ->
                apply(
                    all.get(name),
                    m -> compiler.define(m, name, requireNonNull(sets.definitions().get(name)))));
  }

  private static Windows windows(String text) {
    if (text.strip().equalsIgnoreCase("all")) {
      return Windows.all();
    }
    Matcher call = WINDOW.matcher(text.strip());
    if (call.matches()) {
      String kind = call.group(1).toLowerCase(Locale.ROOT);
      List<String> kinds = List.of("tumble", "hop", "cumulate");
      if (!kinds.contains(kind)) {
        throw new IllegalArgumentException(Names.unknown("window", call.group(1), kinds));
      }
      Span size = Span.parse(call.group(2).strip());
      if (kind.equals("tumble") && call.group(3) == null) {
        return Windows.tumble(size);
      }
      if (!kind.equals("tumble") && call.group(3) != null) {
        Span step = Span.parse(call.group(3).strip());
        return kind.equals("hop") ? Windows.hop(size, step) : Windows.cumulate(size, step);
      }
    }
    throw new IllegalArgumentException(
        "expected tumble(size), hop(size, step) or cumulate(size, step), or else all, not '%s'"
            .formatted(text));
  }

  private Totals totals(Section totals) {
    if (totals.isList()) {
      return Totals.of(totals.list().stream().map(this::groupFields).toList());
    }
    return totals.choice("rollup", "cube").equals("rollup") ? Totals.rollup() : Totals.cube();
  }

  private List<String> groupFields(Section list) {
    List<String> valid = new ArrayList<>(metric.by().keySet());
    Metric.Overlap<Event> overlap = metric.overlap();
    if (overlap != null) {
      valid.addAll(overlap.pairFields());
    }
    for (String field : list.names()) {
      if (!valid.contains(field) && !isPeriod(field)) {
        throw list.error(Names.unknown("'by' field", field, valid));
      }
    }
    return list.names().stream().filter(field -> !isPeriod(field)).toList();
  }

  /** Periods always rank apart, so {@code top.per} may as well say so. */
  private boolean isPeriod(String field) {
    return metric.retention() != null && field.equals(Retention.PERIOD);
  }

  private Metric<Event> overlap(MetricCompiler compiler) {
    if (section.has("columns")) {
      throw new IllegalArgumentException("overlap has columns of its own; remove 'columns'");
    }
    String field = section.get("overlap").text();
    return metric.overlap(field, compiler.group(field));
  }

  private Retention retention() {
    for (String other : List.of("columns", "overlap")) {
      if (section.has(other)) {
        throw new IllegalArgumentException(
            "retention has columns of its own; remove '%s'".formatted(other));
      }
    }
    Section given = section.get("retention").allowKeys("cohort", "returning", "periods");
    Retention defaults = Retention.OF_NEW_IDS;
    return new Retention(
        set(given.get("cohort"), defaults.cohort()),
        set(given.get("returning"), defaults.returning()),
        given.get("periods").integer(1, Retention.MAX_PERIODS, defaults.periods()));
  }

  private SetExpr set(Section set, SetExpr fallback) {
    return set.isPresent() ? set.convert(text -> sets.known(Syntax.setExpr(text))) : fallback;
  }

  private Top top(Section top) {
    top.allowKeys("n", "order", "per", "offset");
    Section order = top.get("order").required();
    return new Top(
        top.get("n").integer(1, Top.MAX_ROWS),
        order.locate(() -> order.names().stream().map(this::order).toList()),
        groupFields(top.get("per")),
        top.get("offset").integer(0, Top.MAX_ROWS, 0));
  }

  private Top.Order order(String text) {
    Matcher directed = ORDER.matcher(text.strip());
    String column = directed.matches() ? directed.group(1) : text.strip();
    if (!metric.columnNames().contains(column)) {
      throw new IllegalArgumentException(Names.unknown("column", column, metric.columnNames()));
    }
    return new Top.Order(column, directed.matches() && directed.group(2).equalsIgnoreCase("desc"));
  }
}
