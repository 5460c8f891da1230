package io.headcount.state;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A mutable, exact set of 64-bit ids in unsigned order: a sorted array while the ids are few or
 * sparse, and Roaring containers once they are dense.
 *
 * <p>No operation changes the members of an argument or shares memory with it. An operation between
 * a small set and a dense one costs in proportion to the small one, unless it must return a copy of
 * the dense one. Changing a large sparse set also moves its array.
 *
 * <p>A set is not thread-safe, and the first read of a new or changed set counts as a write, since
 * it may sort the ids. Once {@link #size} has been called after the last change, any number of
 * threads may read a safely published set.
 */
public final class IdSet extends IdStorage {
  private static final int MAX_PRINTED = 20;
  private static final int FEW_TO_SEARCH = 256;

  /** An empty set. */
  public IdSet() {}

  /** A set of these ids, which may repeat. The array is not kept. */
  public static IdSet of(long... ids) {
    long[] copy = ids.clone();
    return ofSorted(copy, IdSort.sortDistinct(copy, 0, copy.length));
  }

  /** A new set of the ids in either. */
  public static IdSet union(IdSet a, IdSet b) {
    return combine(Op.UNION, a, b);
  }

  /** A new set of the ids in both. */
  public static IdSet intersection(IdSet a, IdSet b) {
    boolean apart = a.isSettled() && b.isSettled() && !a.mayMeet(b);
    return apart ? new IdSet() : combine(Op.INTERSECTION, a, b);
  }

  /** A new set of the ids in {@code a} and not in {@code b}. */
  public static IdSet difference(IdSet a, IdSet b) {
    return combine(Op.DIFFERENCE, a, b);
  }

  /** A new set of the ids in exactly one of the two. */
  public static IdSet xor(IdSet a, IdSet b) {
    return combine(Op.XOR, a, b);
  }

  /** A new set of the ids in any of the sets. */
  public static IdSet unionOf(Iterable<IdSet> sets) {
    IdSet result = new IdSet();
    for (IdSet set : sets) {
      result.addAll(set);
    }
    return result;
  }

  /** A new set of the ids in all of the sets; empty for no sets. It stops once nothing is left. */
  public static IdSet intersectionOf(Iterable<IdSet> sets) {
    Iterator<IdSet> rest = sets.iterator();
    IdSet first = rest.hasNext() ? rest.next() : new IdSet();
    IdSet result =
        !first.isEmpty() && rest.hasNext() ? intersection(first, rest.next()) : first.copy();
    while (!result.isEmpty() && rest.hasNext()) {
      result.retainAll(rest.next());
    }
    return result;
  }

  /** Makes this the union. */
  public void addAll(IdSet other) {
    if (other.isLoose() && !isSame(other)) {
      addLoose(other.ids, other.length);
      return;
    }
    other.settle();
    if (blocks == null && other.blocks == null && !isSame(other)) {
      // Left pending, so that a union of many small sets sorts once.
      boolean wasEmpty = length == 0;
      reserve(other.length);
      System.arraycopy(other.ids, 0, ids, length, other.length);
      length += other.length;
      sorted = wasEmpty ? length : sorted;
    } else {
      apply(Op.UNION, other);
    }
  }

  /** Makes this the intersection. */
  public void retainAll(IdSet other) {
    apply(Op.INTERSECTION, other);
  }

  /** Makes this the difference. */
  public void removeAll(IdSet other) {
    apply(Op.DIFFERENCE, other);
  }

  /** Makes this the symmetric difference. */
  public void toggleAll(IdSet other) {
    apply(Op.XOR, other);
  }

  /** The number of members, in constant time unless ids were added since the last read. */
  public long size() {
    settle();
    return blocks == null ? length : blocks.size();
  }

  /** Whether the set has no members, in constant time. */
  public boolean isEmpty() {
    return length == 0 && blocks == null;
  }

  /** Whether the id is a member. */
  public boolean contains(long id) {
    settle();
    if (blocks != null) {
      return blocks.contains(id);
    }
    int at = SortedIds.lowerBound(ids, 0, length, id);
    return at < length && ids[at] == id;
  }

  /** Moves those of the first so many ids that are no members to the front, and counts them. */
  public int dropMembersFrom(long[] loose, int count) {
    settle();
    return blocks != null
        ? blocks.filter(loose, count, false, false, loose)
        : SortedIds.filter(loose, count, ids, length, false, loose);
  }

  /** The size of the intersection, without building it. */
  public long intersectionSize(IdSet other) {
    settle();
    other.settle();
    if (blocks != null) {
      return other.blocks != null
          ? blocks.intersectionSize(other.blocks)
          : blocks.intersectionSize(other.ids, other.length);
    }
    return other.blocks != null
        ? other.blocks.intersectionSize(ids, length)
        : SortedIds.intersectionSize(ids, length, other.ids, other.length);
  }

  /** The size of the union, without building it. */
  public long unionSize(IdSet other) {
    return size() + other.size() - intersectionSize(other);
  }

  /** The size of this set less the other, without building it. */
  public long differenceSize(IdSet other) {
    return size() - intersectionSize(other);
  }

  /** The size of the symmetric difference, without building it. */
  public long xorSize(IdSet other) {
    return size() + other.size() - 2 * intersectionSize(other);
  }

  /** A set of the same members that shares nothing with this one. */
  public IdSet copy() {
    settle();
    return blocks == null ? ofSorted(Arrays.copyOf(ids, length), length) : ofBlocks(blocks.copy());
  }

  /**
   * Splits the members into {@code parts} new sets by their block, which is {@code id >>> 16}. A
   * part without members is null.
   */
  public @Nullable IdSet[] partition(int parts, LongToIntFunction partOfBlock) {
    return Splitter.partition(this, parts, partOfBlock);
  }

  /**
   * Splits the members into new, disjoint sets, each of which takes at most about {@code maxBytes}
   * in any of this package's formats. An empty set has no pieces.
   */
  public List<IdSet> pieces(int maxBytes) {
    return Splitter.pieces(this, maxBytes);
  }

  @Override
  public boolean equals(@Nullable Object object) {
    return object instanceof IdSet other && size() == other.size() && differenceSize(other) == 0;
  }

  @Override
  public int hashCode() {
    int[] hash = {0};
    forEach(id -> hash[0] += Long.hashCode(id));
    return hash[0];
  }

  /** The members as unsigned numbers, or only their number if there are many. */
  @Override
  public String toString() {
    return size() > MAX_PRINTED
        ? "[" + size() + " ids]"
        : Arrays.stream(toArray()).mapToObj(Long::toUnsignedString).toList().toString();
  }

  private static IdSet ofSorted(long[] ids, int count) {
    IdSet set = new IdSet();
    set.setSorted(ids, count);
    return set;
  }

  private static IdSet ofBlocks(RoaringBlocks blocks) {
    IdSet set = new IdSet();
    set.blocks = blocks;
    set.chooseForm();
    return set;
  }

  private static IdSet combine(Op op, IdSet a, IdSet b) {
    b.settle();
    if (!op.keepsRight && a.isLoose() && (b.blocks != null || b.length <= FEW_TO_SEARCH)) {
      // Testing each id costs less than sorting them.
      long[] out = new long[a.length];
      int kept =
          b.blocks == null
              ? SortedIds.filter(a.ids, a.length, b.ids, b.length, op.keepsBoth, out)
              : b.blocks.filter(a.ids, a.length, false, op.keepsBoth, out);
      IdSet loose = new IdSet();
      loose.ids = kept < out.length / 2 ? Arrays.copyOf(out, kept) : out;
      loose.length = kept;
      return loose;
    }
    a.settle();
    if (a.blocks != null && b.blocks != null) {
      return ofBlocks(RoaringBlocks.combine(op, a.blocks, b.blocks));
    }
    if (op != Op.DIFFERENCE && (a.blocks != null || (b.blocks == null && b.length < a.length))) {
      // The operation commutes, so the small array can always be on the left.
      return combine(op, b, a);
    }
    if (a.blocks != null) {
      return ofBlocks(RoaringBlocks.combine(op, a.blocks, b.ids, b.length));
    }
    if (!op.keepsRight && a.length == 1) {
      return b.contains(a.ids[0]) == op.keepsBoth ? a.copy() : new IdSet();
    }
    if (b.blocks != null && op.keepsRight) {
      if (a.length <= Containers.EARLY_BITSET) {
        return ofBlocks(RoaringBlocks.combine(op, b.blocks, a.ids, a.length));
      }
      IdSet result = b.copy();
      result.apply(op, a);
      return result;
    }
    long[] out = new long[op.keepsRight ? Math.addExact(a.length, b.length) : a.length];
    return ofSorted(
        out,
        b.blocks == null
            ? SortedIds.combine(op, a.ids, 0, a.length, b.ids, b.length, out)
            : b.blocks.filter(a.ids, a.length, true, op.keepsBoth, out));
  }

  private void apply(Op op, IdSet other) {
    settle();
    if (op == Op.DIFFERENCE && blocks != null && other.isLoose()) {
      blocks.removeAll(other.ids, other.length, false);
      chooseForm();
      return;
    }
    other.settle();
    if (isSame(other)) {
      become(op.keepsBoth ? this : new IdSet());
    } else if (blocks == null) {
      if (other.blocks == null) {
        combineArrays(op, other.ids, other.length);
      } else if (op.keepsRight) {
        become(combine(op, this, other));
      } else {
        setSorted(ids, other.blocks.filter(ids, length, true, op.keepsBoth, ids));
      }
    } else if (op == Op.INTERSECTION) {
      become(combine(op, this, other));
    } else if (other.blocks != null) {
      blocks.apply(op, other.blocks);
      chooseForm();
    } else if (op == Op.UNION) {
      addSorted(blocks, other.ids, other.length);
    } else if (op == Op.DIFFERENCE) {
      blocks.removeAll(other.ids, other.length, true);
      chooseForm();
    } else {
      IdSet common = intersection(this, other);
      apply(Op.UNION, other);
      apply(Op.DIFFERENCE, common);
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isSame(IdSet other) {
    return other == this;
  }

  private void become(IdSet other) {
    ids = other.ids;
    sorted = other.sorted;
    length = other.length;
    blocks = other.blocks;
  }
}
