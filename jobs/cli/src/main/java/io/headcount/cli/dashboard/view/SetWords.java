package io.headcount.cli.dashboard.view;

import io.headcount.api.Audience;
import io.headcount.api.Metric;
import io.headcount.api.SetExpr;
import io.headcount.api.Span;
import io.headcount.job.language.NamedSets;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.commons.lang3.time.DurationFormatUtils;

/** Says who is in a set of a metric. */
record SetWords(Metric<?> metric) {
  /** Such as "distinct devices" or "ids in buying". */
  String ids(SetExpr set) {
    String ids = kindOfId(set).replace('_', ' ');
    return isWhole(set) ? "distinct " + ids : ids + " " + set(set);
  }

  /** The name of the set's kind of id, such as "ids" or "devices". No set mixes kinds. */
  String kindOfId(SetExpr set) {
    String name =
        NamedSets.within(set)
            .filter(SetExpr.Named.class::isInstance)
            .map(part -> ((SetExpr.Named) part).name())
            .findFirst()
            .orElseThrow();
    SetExpr defined = metric.definedSets().get(name);
    if (defined != null) {
      return kindOfId(defined);
    }
    Audience list = metric.audiences().get(name);
    if (list != null) {
      return list.kind();
    }
    Metric.KindSet<?> further = metric.kindSets().get(name);
    return further == null ? "ids" : further.kind().name();
  }

  /** Whether the set holds every id of its kind. */
  private boolean isWhole(SetExpr set) {
    return set.equals(SetExpr.set(kindOfId(set)));
  }

  /** What narrows events to the set, if anything. */
  String within(SetExpr set) {
    return isWhole(set) ? "" : " " + set(set);
  }

  /** What holds for the set's ids, such as "in buying the day before". */
  String set(SetExpr set) {
    if (set instanceof SetExpr.Named named) {
      String name = named.name().replace('_', ' ');
      if (metric.audiences().containsKey(named.name())) {
        return "on the list “" + name + "”";
      }
      return isWhole(set) ? "seen" : "in " + name;
    }
    if (set instanceof SetExpr.Binary pair) {
      String pattern =
          switch (pair.operator()) {
            case UNION -> "%s or %s";
            case INTERSECTION -> "%s and %s";
            case DIFFERENCE -> "%s but not %s";
            case XOR -> "%s or %s but not both";
          };
      boolean chain =
          pair.left() instanceof SetExpr.Binary left && left.operator() == pair.operator();
      return pattern.formatted(chain ? set(pair.left()) : side(pair.left()), side(pair.right()));
    }
    if (set instanceof SetExpr.Previous previous) {
      return "%s %s%s before"
          .formatted(
              part(previous.set()),
              isOneUnit(previous.windows()) ? "the " : "",
              sizes(previous.windows()));
    }
    if (set instanceof SetExpr.Last last) {
      return part(last.set()) + " in the last " + sizes(last.windows());
    }
    if (set instanceof SetExpr.SeenBefore before) {
      return part(before.set()) + " at any time before";
    }
    if (set instanceof SetExpr.Active active) {
      boolean plain = metric.windows().size().count() == 1;
      return "%s in at least %d of the last %s"
          .formatted(
              part(active.set()),
              active.times(),
              plain ? sizes(active.windows()) : active.windows() + " windows");
    }
    if (set instanceof SetExpr.Earlier earlier) {
      Span span = earlier.span();
      return "%s in the same window %s%s before"
          .formatted(part(earlier.set()), span.count() == 1 ? "the " : "", span(span, 1));
    }
    return set instanceof SetExpr.Anywhere anywhere
        ? part(anywhere.set()) + " in any group"
        : byEvents(set);
  }

  private String byEvents(SetExpr set) {
    if (set instanceof SetExpr.Sequence sequence) {
      String steps =
          sequence.steps().stream().map(this::set).collect(Collectors.joining(", then "));
      return sequence.steps().size() == 1 ? steps : steps + ", within " + limit(sequence.within());
    }
    if (set instanceof SetExpr.AtLeast often) {
      return "with at least %d event%s%s"
          .formatted(often.events(), often.events() == 1 ? "" : "s", within(often.set()));
    }
    return set(((SetExpr.First) set).set()) + " for the first time";
  }

  private static String limit(Duration within) {
    long millis = within.toMillis();
    return millis % 1_000 == 0
        ? DurationFormatUtils.formatDurationWords(millis, true, true)
        : millis + " ms";
  }

  private String side(SetExpr set) {
    return isWhole(set) ? "seen now" : part(set);
  }

  private String part(SetExpr set) {
    return set instanceof SetExpr.Binary || set instanceof SetExpr.Sequence
        ? "(" + set(set) + ")"
        : set(set);
  }

  private boolean isOneUnit(int windows) {
    return windows == 1 && metric.windows().size().count() == 1;
  }

  private String sizes(int windows) {
    return span(metric.windows().size(), windows);
  }

  /** Such as "day" or "15 minutes". */
  static String span(Span span, int times) {
    long count = (long) span.count() * times;
    String units = span.unit().name().toLowerCase(Locale.ROOT);
    return count == 1 ? units.substring(0, units.length() - 1) : count + " " + units;
  }
}
