package io.headcount.cli.dashboard.view;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What the reader has chosen. Null leaves a choice to the server.
 *
 * @param column orders the groups, or shades a heat map
 * @param search keeps the groups that have this text in a value, in any letter case
 * @param groups the groups to draw
 * @param range how many milliseconds the curves reach back
 * @param from a local time in the job's zone, as is {@code to}
 * @param at the end of the window to show
 * @param known the version of the view that the page already has for these choices
 */
public record Query(
    @Nullable String metric,
    @Nullable Integer level,
    @Nullable String column,
    @Nullable String search,
    @Nullable List<List<@Nullable String>> groups,
    @Nullable Long range,
    @Nullable String from,
    @Nullable String to,
    @Nullable Long at,
    @Nullable Long known) {
  private static final int MAX_GROUPS = 8;

  public Query {
    if (groups != null
        && (groups.size() > MAX_GROUPS || groups.stream().anyMatch(g -> g == null))) {
      throw new IllegalArgumentException(
          "groups must be at most %d lists of values".formatted(MAX_GROUPS));
    }
    if (range != null && range <= 0) {
      throw new IllegalArgumentException("range must be positive, but was " + range);
    }
    search = search == null ? null : search.strip().toLowerCase(Locale.ROOT);
  }

  boolean matches(List<@Nullable String> group) {
    if (search == null || search.isEmpty() || group.isEmpty()) {
      return true;
    }
    for (String value : group) {
      if (value != null && value.toLowerCase(Locale.ROOT).contains(search)) {
        return true;
      }
    }
    return false;
  }
}
