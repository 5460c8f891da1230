package io.headcount.state;

import org.roaringbitmap.Container;

/** A set operation, described by the three regions of a Venn diagram that it keeps. */
enum Op {
  UNION(true, true, true),
  INTERSECTION(false, true, false),
  DIFFERENCE(true, false, false),
  XOR(true, false, true);

  final boolean keepsLeft;
  final boolean keepsBoth;
  final boolean keepsRight;

  Op(boolean keepsLeft, boolean keepsBoth, boolean keepsRight) {
    this.keepsLeft = keepsLeft;
    this.keepsBoth = keepsBoth;
    this.keepsRight = keepsRight;
  }

  /** Returns a new container. */
  Container of(Container left, Container right) {
    return switch (this) {
      case UNION -> left.or(right);
      case INTERSECTION -> left.and(right);
      case DIFFERENCE -> left.andNot(right);
      case XOR -> left.xor(right);
    };
  }

  /** Returns {@code left}, changed, or its replacement. */
  Container into(Container left, Container right) {
    return switch (this) {
      case UNION -> left.ior(right);
      case INTERSECTION -> left.iand(right);
      case DIFFERENCE -> left.iandNot(right);
      case XOR -> left.ixor(right);
    };
  }
}
