package io.headcount.state;

import java.util.function.LongConsumer;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.CharIterator;
import org.roaringbitmap.Container;
import org.roaringbitmap.PeekableCharIterator;

/**
 * Changes to one block's Roaring container that cost in proportion to the change.
 *
 * <p>Roaring keeps up to 4,096 ids in a sorted array, where every insertion moves the rest. A
 * container that is being changed becomes a bitset much earlier here. The library's algebra accepts
 * such a bitset, but its byte format does not: see {@link #smallest}.
 */
final class Containers {
  static final int BITSET_WORDS = 1024;
  static final int BITSET_BYTES = BITSET_WORDS * Long.BYTES;

  /** The most ids in an array container of the portable format. */
  static final int MAX_ARRAY = 4096;

  /** Above this many ids, a bitset takes at most twice the heap of a {@code long[]}. */
  static final int EARLY_BITSET = 512;

  /** The same for a set of few blocks, whose bitsets cannot add up to much. */
  static final int EARLIEST_BITSET = 128;

  /** Well below those, so that a size that hovers does not convert each time. */
  static final int MIN_BITSET = 64;

  /** A set of so few blocks is likely a shard's working set, which bitsets serve best. */
  private static final int FEW_BLOCKS = 6;

  private static final int OBJECT_BYTES = 40;

  /** From this ratio of sizes on, changing an array id by id beats a merge. */
  private static final int ONE_BY_ONE_RATIO = 16;

  private Containers() {}

  /** A container of sorted ids from one block. */
  static Container of(long[] ids, int from, int to) {
    if (to - from > MAX_ARRAY) {
      return bitsetOf(ids, from, to);
    }
    char[] lows = new char[to - from];
    for (int i = 0; i < lows.length; i++) {
      lows[i] = (char) ids[from + i];
    }
    return new ArrayContainer(lows);
  }

  /** A bitset of ids from one block, in any order. */
  static BitmapContainer bitsetOf(long[] ids, int from, int to) {
    BitmapContainer bitset = new BitmapContainer();
    for (int i = from; i < to; i++) {
      bitset.add((char) ids[i]);
    }
    return bitset;
  }

  static void forEach(long key, Container container, LongConsumer action) {
    for (CharIterator lows = container.getCharIterator(); lows.hasNext(); ) {
      action.accept(key << RoaringBlocks.LOW_BITS | lows.next());
    }
  }

  /** The size above which a container that is being changed becomes a bitset. */
  static int bitsetAbove(int blocksInSet) {
    return blocksInSet <= FEW_BLOCKS ? EARLIEST_BITSET : EARLY_BITSET;
  }

  /** The container in the form that best takes {@code incoming} more ids. */
  static Container opened(Container container, int incoming, int bitsetAbove) {
    return container instanceof ArrayContainer array
            && array.getCardinality() + incoming > bitsetAbove
        ? array.toBitmapContainer()
        : container;
  }

  /** Adds sorted ids from the container's block; returns the container or its replacement. */
  static Container add(Container container, long[] ids, int from, int to) {
    Container result = container;
    if (result instanceof BitmapContainer bitset) {
      for (int i = from; i < to; i++) {
        bitset.add((char) ids[i]);
      }
    } else if (to - from > result.getCardinality() / ONE_BY_ONE_RATIO) {
      result = result.ior(of(ids, from, to));
    } else {
      for (int i = from; i < to; i++) {
        result = result.add((char) ids[i]);
      }
    }
    return result;
  }

  /** Removes ids of its block; returns the container or its replacement. */
  static Container remove(Container container, long[] ids, int from, int to, boolean sorted) {
    int before = container.getCardinality();
    Container result = container;
    if (result instanceof BitmapContainer bitset) {
      for (int i = from; i < to; i++) {
        clear(bitset, (char) ids[i]);
      }
    } else if (!sorted || to - from <= before / ONE_BY_ONE_RATIO) {
      for (int i = from; i < to; i++) {
        result = result.remove((char) ids[i]);
      }
    } else {
      result = result.iandNot(of(ids, from, to));
    }
    return shrunk(result, before);
  }

  /** Copies the ids that are members (or are not) to {@code out}; returns their end there. */
  static int filter(
      Container container, long[] ids, int from, int to, boolean members, long[] out, int at) {
    int end = at;
    int wanted = members ? 1 : 0;
    for (int i = from; i < to; i++) {
      out[end] = ids[i];
      end += (container.contains((char) ids[i]) ? 1 : 0) ^ wanted ^ 1;
    }
    return end;
  }

  /** As {@link #filter}, by a merge. */
  static int filterSorted(
      Container container, long[] ids, int from, int to, boolean members, long[] out, int at) {
    int end = at;
    int wanted = members ? 1 : 0;
    PeekableCharIterator lows = container.getCharIterator();
    int i = from;
    while (i < to) {
      lows.advanceIfNeeded((char) ids[i]);
      int next = lows.hasNext() ? lows.peekNext() : Integer.MAX_VALUE;
      int absent = i;
      while (i < to && (char) ids[i] < next) {
        i++;
      }
      if (!members) {
        System.arraycopy(ids, absent, out, end, i - absent);
        end += i - absent;
      }
      if (i < to && (char) ids[i] == next) {
        out[end] = ids[i++];
        end += wanted;
      }
    }
    return end;
  }

  /** Applies {@code op} to {@code left}; returns it or its replacement. */
  static Container apply(Op op, Container left, Container right) {
    int before = left.getCardinality();
    if (op == Op.UNION) {
      return opened(left, right.getCardinality(), EARLY_BITSET).ior(right);
    }
    if (op == Op.DIFFERENCE
        && left instanceof BitmapContainer bitset
        && right.getCardinality() <= MAX_ARRAY) {
      // The library would make an array of the result, and the next addition a bitset again.
      for (CharIterator lows = right.getCharIterator(); lows.hasNext(); ) {
        clear(bitset, lows.next());
      }
      return shrunk(left, before);
    }
    return shrunk(op.into(left, right), before);
  }

  /** Gives back the room of a container that was sized for {@code before} ids. */
  static Container shrunk(Container container, int before) {
    int size = container.getCardinality();
    if (container instanceof BitmapContainer) {
      return size < MIN_BITSET ? new ArrayContainer(lows(container)) : container;
    }
    if (size > 0 && Integer.highestOneBit(size) < Integer.highestOneBit(before)) {
      container.trim();
    }
    return container;
  }

  /** The same ids in the form that is smallest when stored. It may be the argument, unchanged. */
  static Container smallest(Container container) {
    boolean early = container instanceof BitmapContainer && container.getCardinality() <= MAX_ARRAY;
    return (early ? new ArrayContainer(lows(container)) : container).runOptimize();
  }

  /** An upper bound on the stored size of {@link #smallest}. */
  static int storedBytes(Container container) {
    return Math.min(
        Math.min(BITSET_BYTES, container.getArraySizeInBytes()),
        Character.BYTES * container.getCardinality());
  }

  /** The library hides an array's capacity, which is taken as one and a half times its size. */
  static int heapBytes(Container container) {
    return OBJECT_BYTES
        + (container instanceof BitmapContainer
            ? BITSET_BYTES
            : container.getArraySizeInBytes() * 3 / 2);
  }

  /** The library clears the bit in place even where it also returns an array of what is left. */
  private static void clear(BitmapContainer bitset, char low) {
    bitset.remove(low);
  }

  private static char[] lows(Container container) {
    char[] lows = new char[container.getCardinality()];
    CharIterator members = container.getCharIterator();
    for (int i = 0; i < lows.length; i++) {
      lows[i] = members.next();
    }
    return lows;
  }
}
