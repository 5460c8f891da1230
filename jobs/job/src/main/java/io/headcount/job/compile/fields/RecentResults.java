package io.headcount.job.compile.fields;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what a function gave for texts seen lately. Values that make groups recur, and a
 * look-up costs far less than a URL's parsing or a regular expression. Each text has two places.
 */
final class RecentResults implements Supplier<@Nullable Object> {
  private static final int PLACES = 1 << 12;
  private static final int LONGEST_CHARS = 256;

  private final @Nullable String[] texts = new String[PLACES];
  private final @Nullable Object[] results = new Object[PLACES];
  private final Supplier<? extends @Nullable Object> argument;
  private final Function<Object, @Nullable Object> function;

  /** The argument is a text, or null for a result of null. */
  RecentResults(
      Supplier<? extends @Nullable Object> argument, Function<Object, @Nullable Object> function) {
    this.argument = argument;
    this.function = function;
  }

  /** Remembers a function of these results in their place, so that both take one look-up. */
  RecentResults then(Function<Object, @Nullable Object> next) {
    Function<Object, @Nullable Object> first = function;
    return new RecentResults(
        argument,
        text -> {
          Object result = first.apply(text);
          return result == null ? null : next.apply(result);
        });
  }

  @Override
  public @Nullable Object get() {
    return argument.get() instanceof String text ? of(text) : null;
  }

  private @Nullable Object of(String text) {
    if (text.length() > LONGEST_CHARS) {
      return function.apply(text);
    }
    int place = HashCommon.mix(text.hashCode()) & (PLACES - 2);
    if (text.equals(texts[place])) {
      return results[place];
    }
    if (text.equals(texts[place + 1])) {
      return results[place + 1];
    }
    Object result = function.apply(text);
    texts[place + 1] = texts[place];
    results[place + 1] = results[place];
    texts[place] = text;
    results[place] = result;
    return result;
  }
}
