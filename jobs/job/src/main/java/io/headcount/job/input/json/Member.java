package io.headcount.job.input.json;

import io.headcount.job.input.record.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What last stood at one position of an object: the bytes from the previous value, or the brace, to
 * this member's value, such as {@code ,"city":}. The same bytes again need no second check and lead
 * to the same place.
 */
final class Member {
  private static final int LONGEST_BYTES = 64;

  /** The position after this one, and the first inside this one's value. */
  @Nullable Member next;

  @Nullable Member inner;

  PathNode node = PathNode.UNNAMED;
  int length;

  private final boolean mayRepeat;
  private @Nullable PathNode parent;
  private long head;
  private long headMask;
  private int tailAt;
  private long tail;
  private long tailMask;
  private final long[] middle = new long[LONGEST_BYTES / 8 - 2];

  Member(boolean mayRepeat) {
    this.mayRepeat = mayRepeat;
  }

  /** Whether those bytes stand at {@code from}, in an object at the same place. */
  boolean repeats(PathNode parent, byte[] bytes, int from, int to) {
    if (this.parent != parent || length >= to - from) {
      return false;
    }
    if (from > bytes.length - 8) {
      return Bytes.word(bytes, from, length) == head;
    }
    long differences =
        ((Bytes.word(bytes, from) & headMask) ^ head)
            | ((Bytes.word(bytes, from + tailAt) & tailMask) ^ tail);
    for (int at = 8; at < tailAt; at += 8) {
      differences |= Bytes.word(bytes, from + at) ^ middle[(at >> 3) - 1];
    }
    return differences == 0;
  }

  void remember(PathNode parent, PathNode node, byte[] bytes, int from, int to) {
    this.node = node;
    length = to - from;
    if (!mayRepeat || length > LONGEST_BYTES) {
      this.parent = null;
      return;
    }
    this.parent = parent;
    headMask = Bytes.lowBytes(Math.min(length, 8));
    head = Bytes.word(bytes, from, Math.min(length, 8));
    tailAt = Math.max(length - 8, 0);
    tailMask = tailAt == 0 ? 0 : -1;
    tail = tailAt == 0 ? 0 : Bytes.word(bytes, from + tailAt);
    for (int at = 8; at < tailAt; at += 8) {
      middle[(at >> 3) - 1] = Bytes.word(bytes, from + at);
    }
  }
}
