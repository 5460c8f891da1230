package io.headcount.internal.merge;

import io.headcount.internal.store.Log;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The latest round of provisional shares from each sender. They stay on the heap, since after a
 * restore every sender sends them again.
 */
final class Rounds {
  private static final Logger LOG = LoggerFactory.getLogger(Rounds.class);
  private static final int HEAP_BYTES_PER_SHARE = 128;

  private final long budgetBytes;
  private final Map<Integer, Round> arriving = new HashMap<>();
  private final Map<Integer, Round> latest = new HashMap<>();
  private final Map<Integer, Message.RoundEnd> ends = new HashMap<>();
  private final Set<Integer> heard = new HashSet<>();
  private boolean changed;
  private boolean warned;

  /**
   * What all senders agree on.
   *
   * @param shares by step and then by bucket; none unless {@code changed}
   */
  record View(
      boolean changed, long watermark, long throughMillis, Map<Step, Map<Integer, Log>> shares) {}

  private static final class Round {
    final List<Message.Share> shares = new ArrayList<>();
    long bytes;
    boolean overflowed;

    void overflow() {
      shares.clear();
      bytes = 0;
      overflowed = true;
    }
  }

  Rounds(long budgetBytes) {
    this.budgetBytes = budgetBytes;
  }

  void add(Message.Share share) {
    Round round = arriving.computeIfAbsent(share.sender(), sender -> new Round());
    round.bytes += share.content().bytes().length + HEAP_BYTES_PER_SHARE;
    round.shares.add(share);
    if (round.overflowed || bytesOf(arriving) > budgetBytes / 2) {
      round.overflow();
    }
  }

  /** Returns a view once every sender has ended a round since the last view. */
  @Nullable View end(
      Message.RoundEnd end, long watermark, Function<Message.Share, @Nullable Step> stepOf) {
    if (end.changed()) {
      Round round = arriving.remove(end.sender());
      round = round == null ? new Round() : round;
      latest.put(end.sender(), round);
      if (bytesOf(latest) > budgetBytes / 2) {
        round.overflow();
      }
      changed = true;
    }
    ends.put(end.sender(), end);
    heard.add(end.sender());
    if (heard.size() < end.senders() || latest.size() < end.senders()) {
      return null;
    }
    heard.clear();
    if (latest.values().stream().anyMatch(round -> round.overflowed)) {
      if (!warned) {
        LOG.warn("Open windows have too many groups for provisional rows on this heap.");
        warned = true;
      }
      return null;
    }
    long closed =
        ends.values().stream().mapToLong(Message.RoundEnd::watermark).reduce(watermark, Math::max);
    long through =
        ends.values().stream().mapToLong(Message.RoundEnd::throughMillis).min().orElseThrow();
    Map<Step, Map<Integer, Log>> shares =
        new TreeMap<>(
            Comparator.comparingLong(Step::sliceMillis).thenComparing(step -> step.plan().name()));
    for (Round round : changed ? latest.values() : List.<Round>of()) {
      for (Message.Share share : round.shares) {
        Step step = stepOf.apply(share);
        if (step != null && !step.isClosedBy(closed) && step.sliceMillis() <= through) {
          shares
              .computeIfAbsent(step, key -> new LinkedHashMap<>())
              .computeIfAbsent(share.bucket(), key -> Log.detached())
              .append(share.content());
        }
      }
    }
    View view = new View(changed, closed, through, shares);
    changed = false;
    return view;
  }

  private static long bytesOf(Map<Integer, Round> rounds) {
    long bytes = 0;
    for (Round round : rounds.values()) {
      bytes += round.bytes;
    }
    return bytes;
  }
}
