package io.headcount.job.compile.fields;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.headcount.job.compile.fields.Functions.Parameter;
import io.headcount.job.compile.fields.Functions.Signature;
import io.headcount.job.event.number.FieldNumber;
import io.headcount.job.event.record.Values;
import io.headcount.job.event.time.TimeParser;
import io.headcount.job.language.Condition;
import io.headcount.job.language.Literal;
import io.headcount.job.language.Names;
import io.headcount.job.language.Term;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles one expression for one decoder. The computed fields that it names are written out, so
 * each is computed only on the branch that needs it. Inside its own definition a name means the
 * input's field, as in {@code country: lower(country)}.
 */
final class OperandCompiler {
  /** All functions: those that {@link Functions} has, and those that look at nulls. */
  static final Set<String> FUNCTIONS = new TreeSet<>(Functions.BY_NAME.keySet());

  private static final int MOST_PARTS = 50_000;
  private static final int MOST_DEPTH = 400;

  /** Bounds the heap that the {@link RecentResults} of one expression take. */
  private static final int MOST_REMEMBERING = 8;

  static {
    FUNCTIONS.addAll(List.of("coalesce", "nullif", "array_contains", "unnest"));
  }

  /** The fields of the input that the expression reads, and the computed ones. */
  final Map<String, InputValue> inputs = new LinkedHashMap<>();

  final Set<String> computed = new LinkedHashSet<>();

  /** What {@code unnest} is applied to, if it is. The caller sets each element in turn. */
  @Nullable Unnested unnested;

  @Nullable JsonNode element;

  private final FieldDefinitions job;
  private final Values values;
  private final Casts casts;
  private final ToIntFunction<String> slots;
  private final Comparisons comparisons;
  private final List<String> path = new ArrayList<>();
  private int parts;
  private int depth;
  private int remembering;

  record Unnested(Term term, Operand list) {}

  OperandCompiler(FieldDefinitions job, Values values, Casts casts, ToIntFunction<String> slots) {
    this.job = job;
    this.values = values;
    this.casts = casts;
    this.slots = slots;
    comparisons = new Comparisons(this, casts);
  }

  Operand compile(Term term) {
    if (++parts > MOST_PARTS || ++depth > MOST_DEPTH) {
      throw new IllegalArgumentException(
          "with its fields written out, an expression may have %d parts and %d levels"
              .formatted(MOST_PARTS, MOST_DEPTH));
    }
    Operand operand = ofKind(term);
    depth--;
    return operand;
  }

  private Operand ofKind(Term term) {
    if (term instanceof Term.Name name) {
      Operand field = field(name.name());
      return name.name().equals(job.time().field())
          ? new Operand(ValueType.TIME, field.value())
          : field;
    } else if (term instanceof Term.Call call) {
      return call(call.function(), call.arguments());
    } else if (term instanceof Term.Arithmetic sum) {
      Signature operator = requireNonNull(Functions.OPERATORS.get(sum.operator()));
      return apply("arithmetic", operator, List.of(sum.left(), sum.right()));
    } else if (term instanceof Term.Case choice) {
      return choice(choice);
    } else if (term instanceof Term.Member member) {
      return member(compile(member.of()), member.path());
    } else if (term instanceof Term.Truth truth) {
      BooleanSupplier isTrue = comparisons.compile(truth.condition());
      BooleanSupplier isFalse = comparisons.compile(new Condition.Not(truth.condition()));
      return new Operand(
          ValueType.TRUTH,
          () -> isTrue.getAsBoolean() ? Boolean.TRUE : isFalse.getAsBoolean() ? false : null);
    } else if (term instanceof Term.OfSets call) {
      throw new IllegalArgumentException(
          call.function() + " counts over a window, so it stands only under columns");
    } else if (term instanceof Literal.Decimal number) {
      return new Operand(ValueType.NUMBER, number::value);
    } else if (term instanceof Literal.Text text) {
      return new Operand(ValueType.TEXT, text::value);
    }
    return term instanceof Literal.Bool bool
        ? new Operand(ValueType.TRUTH, bool::value)
        : new Operand(ValueType.ANY, () -> null);
  }

  private Operand field(String name) {
    String defined = job.definedPartOf(name);
    if (defined == null || (!path.isEmpty() && defined.equals(path.get(path.size() - 1)))) {
      int slot = slots.applyAsInt(name);
      InputValue value =
          inputs.computeIfAbsent(
              name, key -> new InputValue(name, slot, new FieldNumber(name, slot, job.mark())));
      Values record = values;
      return new Operand(ValueType.ANY, () -> record.isNull(slot) ? null : value);
    }
    boolean again = path.contains(defined);
    path.add(defined);
    if (again) {
      throw new IllegalArgumentException(
          "fields may not be defined in a cycle: " + String.join(" -> ", path));
    }
    computed.add(defined);
    Operand operand = compile(requireNonNull(job.terms().get(defined)));
    path.remove(path.size() - 1);
    return defined.equals(name) ? operand : member(operand, name.substring(defined.length()));
  }

  private Operand member(Operand whole, String steps) {
    JsonPointer pointer = JsonValues.pointer(steps);
    return new Operand(
        ValueType.ANY, converted(whole, value -> JsonValues.orNull(casts.json(value).at(pointer))));
  }

  private Operand choice(Term.Case choice) {
    BooleanSupplier[] tests =
        choice.conditions().stream().map(comparisons::compile).toArray(BooleanSupplier[]::new);
    Operand[] results = choice.results().stream().map(this::compile).toArray(Operand[]::new);
    return new Operand(
        commonType(results),
        () -> {
          int branch = 0;
          while (branch < tests.length && !tests[branch].getAsBoolean()) {
            branch++;
          }
          return results[branch].value().get();
        });
  }

  private static ValueType commonType(Operand[] operands) {
    List<ValueType> known =
        Stream.of(operands)
            .map(Operand::type)
            .filter(type -> type != ValueType.ANY)
            .distinct()
            .toList();
    return known.size() == 1 ? known.get(0) : ValueType.ANY;
  }

  private Operand call(String function, List<Term> arguments) {
    Signature signature = Functions.BY_NAME.get(function);
    if (signature != null) {
      checkCount(function, arguments, signature.least(), signature.parameters().size());
      return apply(function, signature, arguments);
    }
    return switch (function) {
      case "coalesce" -> coalesce(checkCount(function, arguments, 1, MOST_PARTS));
      case "nullif" -> nullIf(checkCount(function, arguments, 2, 2));
      case "array_contains" -> contains(checkCount(function, arguments, 2, 2));
      case "unnest" -> unnest(checkCount(function, arguments, 1, 1).get(0));
      default -> throw new IllegalArgumentException(Names.unknown("function", function, FUNCTIONS));
    };
  }

  private static List<Term> checkCount(String function, List<Term> given, int least, int most) {
    if (given.size() < least || given.size() > most) {
      String range = most == least ? "" : most == MOST_PARTS ? " or more" : " or " + most;
      throw new IllegalArgumentException(
          "%s takes %d%s argument%s, not %d"
              .formatted(function, least, range, most == 1 ? "" : "s", given.size()));
    }
    return given;
  }

  private Operand apply(String function, Signature signature, List<Term> terms) {
    List<Parameter> parameters = Functions.parametersOf(signature, terms);
    List<Supplier<? extends @Nullable Object>> suppliers = new ArrayList<>();
    for (Term term : terms) {
      suppliers.add(argument(function, parameters.get(suppliers.size()), term));
    }
    var arguments = new Functions.Arguments(terms.size());
    Function<Object, @Nullable Object> body =
        first -> {
          arguments.values[0] = first;
          for (int i = 1; i < suppliers.size(); i++) {
            Object value = suppliers.get(i).get();
            if (value == null) {
              return null;
            }
            arguments.values[i] = value;
          }
          return signature.body().apply(arguments);
        };
    Supplier<? extends @Nullable Object> first = suppliers.get(0);
    if (parameters.get(0).isText()
        && terms.stream().skip(1).allMatch(term -> term instanceof Literal)
        && ++remembering <= MOST_REMEMBERING) {
      return new Operand(
          signature.result(),
          first instanceof RecentResults inner ? inner.then(body) : new RecentResults(first, body));
    }
    return new Operand(
        signature.result(),
        () -> {
          Object value = first.get();
          return value == null ? null : body.apply(value);
        });
  }

  private Supplier<? extends @Nullable Object> argument(
      String function, Parameter parameter, Term term) {
    if (parameter.isConstant()) {
      if (!(term instanceof Literal.Text constant)) {
        throw new IllegalArgumentException(
            "%s needs text in 'single quotes' in place of %s".formatted(function, term));
      }
      Object prepared = parameter.prepare(constant.value());
      return () -> prepared;
    }
    Operand operand = compile(term);
    return switch (parameter) {
      case TEXT ->
          operand.value() instanceof RecentResults inner
              ? inner.then(casts::text)
              : converted(operand, casts::text);
      case URL_START -> converted(operand, casts::urlStart);
      case NUMBER -> converted(operand, casts::number);
      case WHOLE -> converted(operand, casts::whole);
      case LIST -> converted(operand, casts::list);
      case JSON -> converted(operand, casts::json);
      default -> {
        Supplier<@Nullable Long> millis = millis(operand);
        yield () -> {
          Long time = millis.get();
          return time == null ? null : Instant.ofEpochMilli(time).atZone(job.time().zone());
        };
      }
    };
  }

  /** The job's time is read in its format, and any other as ISO 8601 or an epoch number. */
  Supplier<@Nullable Long> millis(Operand operand) {
    TimeParser parser = operand.type() == ValueType.TIME ? job.time().newParser() : casts.anyTime;
    return converted(operand, value -> casts.millis(value, parser));
  }

  long millisOf(String constant) {
    return job.time().millisOf(constant);
  }

  private static <T> Supplier<@Nullable T> converted(
      Operand operand, Function<Object, @Nullable T> cast) {
    Supplier<@Nullable Object> supplier = operand.value();
    return () -> {
      Object value = supplier.get();
      return value == null ? null : cast.apply(value);
    };
  }

  private Operand coalesce(List<Term> terms) {
    Operand[] choices = terms.stream().map(this::compile).toArray(Operand[]::new);
    return new Operand(
        commonType(choices),
        () -> {
          Object value = null;
          for (int i = 0; i < choices.length && value == null; i++) {
            value = choices[i].value().get();
          }
          return value;
        });
  }

  private Operand nullIf(List<Term> terms) {
    Operand value = compile(terms.get(0));
    Object[] current = new Object[1];
    BooleanSupplier equal =
        comparisons.compare(
            new Operand(value.type(), () -> current[0]), terms.get(1), order -> order == 0);
    return new Operand(
        value.type(),
        () -> {
          current[0] = value.value().get();
          return equal.getAsBoolean() ? null : current[0];
        });
  }

  private Operand contains(List<Term> terms) {
    Supplier<@Nullable JsonNode> lists = converted(compile(terms.get(0)), casts::list);
    Operand sought = compile(terms.get(1));
    return new Operand(
        ValueType.TRUTH,
        () -> {
          JsonNode list = lists.get();
          return list == null ? null : contains(list, sought.type(), sought.value().get());
        });
  }

  private boolean contains(JsonNode list, ValueType type, @Nullable Object sought) {
    for (JsonNode each : list) {
      if ((sought == null || each.isNull())
          ? (sought == null && each.isNull())
          : Integer.valueOf(0).equals(comparisons.order(type, each, sought))) {
        return true;
      }
    }
    return false;
  }

  private Operand unnest(Term term) {
    Operand list = compile(term);
    if (unnested != null && !unnested.term().equals(term)) {
      throw new IllegalArgumentException(
          "an expression may unnest one list, not both %s and %s".formatted(unnested.term(), term));
    }
    unnested = new Unnested(term, list);
    return new Operand(ValueType.ANY, () -> element);
  }
}
