package io.headcount.internal.export;

import io.headcount.api.BitmapRow;
import io.headcount.state.IdSet;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The ids that recent rows have carried, within a budget. Forgetting some, as every restore does,
 * only makes a store receive them again.
 */
final class Written {
  private static final int ENTRY_BYTES = 240;

  private record Place(String metric, Instant time, String set, List<@Nullable String> values) {}

  private record Known(IdSet ids, long bytes) {}

  /** The least recently written first. */
  private final Map<Place, Known> known = new LinkedHashMap<>();

  private final long budgetBytes;
  private long heldBytes;

  Written(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  /** Returns the row's ids that no earlier row had. The sinks share them, so none is changed. */
  IdSet add(BitmapRow row) {
    var place = new Place(row.metric(), row.time(), row.setName(), row.values());
    Known before = known.remove(place);
    IdSet fresh = row.ids();
    IdSet all = fresh;
    if (before != null) {
      heldBytes -= before.bytes();
      fresh = IdSet.difference(fresh, before.ids());
      all = fresh.isEmpty() ? before.ids() : IdSet.union(before.ids(), fresh);
    }
    // Asking the size settles the set, so that its weight is final.
    if (all.size() > 0) {
      remember(place, all);
    }
    return fresh;
  }

  private void remember(Place place, IdSet ids) {
    long bytes = ENTRY_BYTES + ids.heapBytes();
    for (String value : place.values()) {
      bytes += value == null ? 4 : 48 + 2L * value.length();
    }
    if (bytes <= budgetBytes) {
      known.put(place, new Known(ids, bytes));
      heldBytes += bytes;
    }
    for (Iterator<Known> oldest = known.values().iterator(); heldBytes > budgetBytes; ) {
      heldBytes -= oldest.next().bytes();
      oldest.remove();
    }
  }
}
