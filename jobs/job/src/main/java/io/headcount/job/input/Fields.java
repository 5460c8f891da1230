package io.headcount.job.input;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The fields that a job names, each with a slot by which an {@link Event} gives its value. It is
 * filled while the metrics compile; decoders made afterwards touch these fields and no others.
 */
public final class Fields implements Serializable {
  private static final long serialVersionUID = 1;

  private final List<String> paths = new ArrayList<>();
  private final BitSet groups = new BitSet();
  private final BitSet numbers = new BitSet();

  /** The slot of a CSV column or a dotted JSON path; the same path always gives the same slot. */
  public int slot(String path) {
    if (!paths.contains(path)) {
      paths.add(path);
    }
    return paths.indexOf(path);
  }

  /** The slot of a field whose text becomes a group value, and so is limited in length. */
  public int groupSlot(String path) {
    int slot = slot(path);
    groups.set(slot);
    return slot;
  }

  /** The slot of a field that is compared with a number or aggregated. */
  public int numberSlot(String path) {
    int slot = slot(path);
    numbers.set(slot);
    return slot;
  }

  /** The paths, in the order of their slots. */
  public List<String> paths() {
    return List.copyOf(paths);
  }

  int[] groupSlots() {
    return groups.stream().toArray();
  }

  int[] numberSlots() {
    return numbers.stream().toArray();
  }
}
