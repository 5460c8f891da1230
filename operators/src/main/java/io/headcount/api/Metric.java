package io.headcount.api;

import io.headcount.internal.eval.MetricKinds;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What to count, for which groups and over which windows. Immutable: every method that takes an
 * argument returns a changed copy. Without columns a metric has one, {@code distinct}.
 */
public final class Metric<T> implements Serializable {
  /** The columns of an {@link #overlap} metric. */
  private static final List<String> OVERLAP_COLUMNS =
      List.of("left", "right", "both", "either", "jaccard");

  /**
   * The most values that an {@link #overlap} field may have in one group and window. With more, the
   * group has one row, without values and with a {@link Row#reason}.
   */
  public static final int MAX_OVERLAP_VALUES = 1_000;

  /** The most characters in a group's value. The metric sets aside an event with a longer one. */
  public static final int MAX_VALUE_CHARS = 65_536;

  /** The most digits, and the greatest scale either way, of a number that can be aggregated. */
  public static final int MAX_DIGITS = 1_000;

  private final String name;
  private final Windows windows;
  private final Map<String, Field<T, String>> by = new LinkedHashMap<>();
  private final Map<String, Filter<T>> whereSets = new LinkedHashMap<>();
  private final Map<String, KindSet<T>> kindSets = new LinkedHashMap<>();
  private final Map<String, SetExpr> definedSets = new LinkedHashMap<>();
  private final Map<String, Audience> audiences = new LinkedHashMap<>();
  private final List<Column<T>> columns = new ArrayList<>();
  private Totals totals = Totals.of(List.of());
  private String meaning = "";
  private @Nullable Filter<T> filter;
  private @Nullable Filter<T> unreadable;
  private @Nullable Filter<Row> having;
  private @Nullable Top top;
  private @Nullable Overlap<T> overlap;
  private @Nullable Retention retention;

  /** The field whose values an overlap metric pairs. */
  public record Overlap<T>(String field, Field<T, String> value) implements Serializable {
    /** The group fields that hold a row's two values. */
    public List<String> pairFields() {
      return List.of(field, "other_" + field);
    }
  }

  /** The ids of a further kind: of all events, or of those that pass. */
  public record KindSet<T>(IdKind<T> kind, @Nullable Filter<T> passes) implements Serializable {}

  private Metric(String name, Windows windows) {
    this.name = name;
    this.windows = windows;
  }

  /** Starts a metric. Its name identifies it in rows and in savepoints. */
  public static <T> Metric<T> of(String name, Windows windows) {
    if (name.isBlank() || name.length() > 200) {
      throw new IllegalArgumentException(
          "a metric's name must have 1 to 200 characters, but was '%s'".formatted(name));
    }
    return new Metric<>(name, windows);
  }

  /** Shows the metric only the events that pass this filter and any earlier one. */
  public Metric<T> where(Filter<T> passes) {
    Filter<T> earlier = filter;
    return with(
        copy -> copy.filter = earlier == null ? passes : e -> earlier.test(e) && passes.test(e));
  }

  /**
   * Picks out the events with a value that this metric needs but cannot read. They count as far as
   * they can, and make their groups' rows partial.
   */
  public Metric<T> unreadable(Filter<T> lacksValue) {
    return with(copy -> copy.unreadable = lacksValue);
  }

  /** Defines a set: the ids of the events that pass. */
  public Metric<T> where(SetExpr.Named set, Filter<T> passes) {
    checkNewSet(set);
    return with(copy -> copy.whereSets.put(set.name(), passes));
  }

  /**
   * Defines the {@linkplain IdKind#set set} of a further kind of id. No expression may mix kinds.
   */
  public Metric<T> ids(IdKind<T> kind) {
    return kindSet(kind.set(), new KindSet<>(kind, null));
  }

  /** Defines a set: the ids of a further kind of the events that pass. */
  public Metric<T> where(SetExpr.Named set, IdKind<T> kind, Filter<T> passes) {
    return kindSet(set, new KindSet<>(kind, passes));
  }

  /** Names an expression. Definitions may refer to each other in any order. */
  public Metric<T> define(SetExpr.Named set, SetExpr expression) {
    checkNewSet(set);
    return with(copy -> copy.definedSets.put(set.name(), expression));
  }

  /**
   * Defines the {@linkplain Audience#set set} of a list, in place of any list of that name. Metrics
   * share the list of one name.
   */
  public Metric<T> audience(Audience list) {
    if (!audiences.containsKey(list.name())) {
      checkNewSet(list.set());
    }
    return with(copy -> copy.audiences.put(list.name(), list));
  }

  /** Groups by one more field. Null is a group of its own. */
  public Metric<T> by(String field, Field<T, String> value) {
    checkNew("by field", field, by.containsKey(field));
    return with(copy -> copy.by.put(field, value));
  }

  /** Groups by one more field, which has many values; see {@link Elements}. */
  public Metric<T> byEach(String field, Field<T, List<@Nullable String>> values) {
    return by(field, new Elements<>(values));
  }

  public Metric<T> totals(Totals levels) {
    return with(copy -> copy.totals = levels);
  }

  public Metric<T> count(String column, SetExpr set) {
    return column(new Column.Count<>(column, set));
  }

  public Metric<T> events(String column) {
    return events(column, SetExpr.ids());
  }

  public Metric<T> events(String column, SetExpr.Named set) {
    return column(new Column.Events<>(column, set));
  }

  /** Adds a sum, minimum, maximum or average. One field name must always mean the same values. */
  public Metric<T> aggregate(
      String column, Column.Function function, String field, Field<T, BigDecimal> value) {
    return aggregate(column, function, field, value, SetExpr.ids());
  }

  /** Adds an aggregate over the events of a {@code where} set. */
  public Metric<T> aggregate(
      String column,
      Column.Function function,
      String field,
      Field<T, BigDecimal> value,
      SetExpr.Named set) {
    return column(new Column.Aggregate<>(column, function, field, value, set));
  }

  public Metric<T> compute(String column, Formula formula) {
    return column(new Column.Computed<>(column, formula));
  }

  /** Keeps only the rows that pass. */
  public Metric<T> having(Filter<Row> passes) {
    return with(copy -> copy.having = passes);
  }

  /** Ranks the rows that {@link #having} keeps, and adds a {@code rank} column. */
  public Metric<T> top(Top ranking) {
    return with(copy -> copy.top = ranking);
  }

  /** Gives, in place of columns, a row for each pair of the field's values that share an id. */
  public Metric<T> overlap(String field, Field<T, String> value) {
    return with(copy -> copy.overlap = new Overlap<>(field, value));
  }

  /** Gives, in place of columns, a row for each cohort and period. */
  public Metric<T> retention(Retention cohorts) {
    return with(copy -> copy.retention = cohorts);
  }

  /**
   * States what the metric's filters and fields do, or a version of them. Code cannot be compared,
   * so a restore compares this text, and refuses to mix ids that were gathered under another.
   */
  public Metric<T> meaning(String text) {
    return with(copy -> copy.meaning = text);
  }

  /**
   * Checks the metric as a whole, as adding it to a job does.
   *
   * @throws IllegalArgumentException naming the first fault
   */
  public void check() {
    MetricKinds.check(this);
  }

  public String name() {
    return name;
  }

  public Windows windows() {
    return windows;
  }

  public @Nullable Filter<T> filter() {
    return filter;
  }

  public @Nullable Filter<T> unreadable() {
    return unreadable;
  }

  public Map<String, Field<T, String>> by() {
    return Collections.unmodifiableMap(by);
  }

  public Totals totals() {
    return totals;
  }

  /** Those of the job's own ids, which bitmap outputs hold. */
  public Map<String, Filter<T>> whereSets() {
    return Collections.unmodifiableMap(whereSets);
  }

  public Map<String, KindSet<T>> kindSets() {
    return Collections.unmodifiableMap(kindSets);
  }

  public Map<String, SetExpr> definedSets() {
    return Collections.unmodifiableMap(definedSets);
  }

  public Map<String, Audience> audiences() {
    return Collections.unmodifiableMap(audiences);
  }

  public List<Column<T>> columns() {
    return columns.isEmpty() && overlap == null && retention == null
        ? List.of(new Column.Count<>("distinct", SetExpr.ids()))
        : List.copyOf(columns);
  }

  /** The names that {@link #having} and {@link #top} may use, in the order of a row's values. */
  public List<String> columnNames() {
    if (retention != null) {
      return Retention.COLUMNS;
    }
    return overlap == null ? columns().stream().map(Column::name).toList() : OVERLAP_COLUMNS;
  }

  public @Nullable Filter<Row> having() {
    return having;
  }

  public @Nullable Top top() {
    return top;
  }

  public @Nullable Overlap<T> overlap() {
    return overlap;
  }

  public @Nullable Retention retention() {
    return retention;
  }

  public String meaning() {
    return meaning;
  }

  private Metric<T> column(Column<T> column) {
    checkNew(
        "column", column.name(), columns.stream().anyMatch(c -> c.name().equals(column.name())));
    return with(copy -> copy.columns.add(column));
  }

  private Metric<T> kindSet(SetExpr.Named set, KindSet<T> ids) {
    checkNewSet(set);
    return with(copy -> copy.kindSets.put(set.name(), ids));
  }

  private void checkNewSet(SetExpr.Named set) {
    checkNew(
        "set",
        set.name(),
        set.equals(SetExpr.ids())
            || whereSets.containsKey(set.name())
            || kindSets.containsKey(set.name())
            || audiences.containsKey(set.name())
            || definedSets.containsKey(set.name()));
  }

  private void checkNew(String what, String added, boolean taken) {
    if (taken) {
      throw new IllegalArgumentException(
          "metric '%s' already has a %s named '%s'".formatted(name, what, added));
    }
  }

  private Metric<T> with(Consumer<Metric<T>> change) {
    Metric<T> copy = new Metric<>(name, windows);
    copy.by.putAll(by);
    copy.whereSets.putAll(whereSets);
    copy.kindSets.putAll(kindSets);
    copy.definedSets.putAll(definedSets);
    copy.audiences.putAll(audiences);
    copy.columns.addAll(columns);
    copy.totals = totals;
    copy.meaning = meaning;
    copy.filter = filter;
    copy.unreadable = unreadable;
    copy.having = having;
    copy.top = top;
    copy.overlap = overlap;
    copy.retention = retention;
    change.accept(copy);
    return copy;
  }
}
