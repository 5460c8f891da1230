package io.headcount.internal.eval.sets;

import io.headcount.state.IdSet;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some of a shard's content. A shard too big for the heap is read once for each part, and the
 * parts' counts add up just as the shards' do.
 *
 * <p>What is dealt out is one group's ids in one block of 65,536, so the parts come out even
 * whether the groups are many or the ids are. The sets behind {@code anywhere} are shared: every
 * group needs them, so each of the {@code hands} reads them, and only {@code rounds} split them.
 */
public record ShardPart(int round, int rounds, int hand, int hands) {
  public static final ShardPart WHOLE = new ShardPart(0, 1, 0, 1);

  public static final int MAX_PARTS = 256;

  /** In place of a group's hash: every hand reads it. */
  public static final long SHARED = 0;

  public static int countFor(double weight, long limitBytes) {
    return (int) Math.max(1, Math.min(MAX_PARTS, Math.ceil(weight / (double) limitBytes)));
  }

  /** All the parts, in the order in which they must be evaluated. */
  public static List<ShardPart> all(int rounds, int hands) {
    List<ShardPart> parts = new ArrayList<>();
    for (int index = 0; index < rounds * hands; index++) {
      parts.add(new ShardPart(index / hands, rounds, index % hands, hands));
    }
    return parts;
  }

  public boolean isWhole() {
    return rounds == 1 && hands == 1;
  }

  /** The last hand counts and stores the shared sets, so that all have read the same before. */
  public boolean ownsShared() {
    return hand == hands - 1;
  }

  /** Whether this part has what belongs to no id of the group with this hash, such as its tally. */
  boolean hasTally(long group) {
    return round == 0 && isDealt(group, 0);
  }

  boolean hasSharedTally() {
    return round == 0 && ownsShared();
  }

  /** Whether this part has an id of the group with this hash, or of one that is {@link #SHARED}. */
  public boolean has(long group, long id) {
    return isWhole() || (isInRound(id >>> 16) && (group == SHARED || isDealt(group, id >>> 16)));
  }

  /** This part's ids of the group with this hash, or null if it has none. */
  @Nullable IdSet select(long group, IdSet ids) {
    return ids.partition(2, block -> isInRound(block) && isDealt(group, block) ? 0 : 1)[0];
  }

  @Nullable IdSet selectShared(IdSet ids) {
    return ids.partition(2, block -> isInRound(block) ? 0 : 1)[0];
  }

  private boolean isInRound(long block) {
    return Math.floorMod(HashCommon.murmurHash3(block), rounds) == round;
  }

  private boolean isDealt(long group, long block) {
    return Math.floorMod(HashCommon.murmurHash3(group + HashCommon.mix(block)), hands) == hand;
  }
}
