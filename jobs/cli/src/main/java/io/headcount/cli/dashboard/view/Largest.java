package io.headcount.cli.dashboard.view;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the largest of the items that it is offered. Among equals, the earliest win. */
final class Largest<T> {
  private final int limit;
  private final Comparator<Sized<T>> smallestFirst =
      Comparator.<Sized<T>>comparingDouble(Sized::size)
          .thenComparingLong(sized -> -sized.arrival());
  private final PriorityQueue<Sized<T>> kept = new PriorityQueue<>(smallestFirst);
  private long offered;

  private record Sized<T>(T item, double size, long arrival) {}

  Largest(int limit) {
    this.limit = limit;
  }

  void offer(T item, double size) {
    offered++;
    if (kept.size() == limit) {
      if (size <= kept.element().size()) {
        return;
      }
      kept.remove();
    }
    kept.add(new Sized<>(item, size, offered));
  }

  long offered() {
    return offered;
  }

  /** Largest first. */
  List<T> toList() {
    return kept.stream().sorted(smallestFirst.reversed()).map(Sized::item).toList();
  }
}
