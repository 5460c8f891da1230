package io.headcount.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random operations beside a {@code HashSet}. A failing case is named for its seed. */
class IdSetPropertyTest {
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("headcount.seeds", 40));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void anySequenceOfOperationsMatchesAHashSet(int seed) throws Exception {
    Random random = new Random(seed);
    long base = Samples.base(random);
    IdSet set = new IdSet();
    Set<Long> model = new HashSet<>();
    List<Runnable> operandChecks = new ArrayList<>();
    for (int step = 0; step < 30; step++) {
      long[] ids = random.nextInt(5) == 0 ? someOf(model, random) : Samples.draw(random, base);
      IdSet other = Samples.build(random, ids);
      Set<Long> otherModel = modelOf(ids);
      operandChecks.add(() -> assertMembers(other, otherModel));
      Op op = random.nextBoolean() ? Op.UNION : List.of(Op.values()).get(random.nextInt(4));
      Set<Long> before = model;
      model = expected(op, model, otherModel);
      switch (random.nextInt(5)) {
        case 0 -> {
          IdSet operand = set;
          assertThat(count(op, set, other)).isEqualTo(model.size());
          set = fresh(op, set, other);
          operandChecks.add(() -> assertMembers(operand, before));
        }
        case 1 -> applySerialized(op, set, ByteBuffer.wrap(IdSetFormat.toBytes(other)));
        case 2 -> applySerialized(op, set, batch(ids));
        default -> apply(op, set, other);
      }
      assertThat(set.isEmpty()).isEqualTo(model.isEmpty());
      // Unchecked steps leave additions pending for the next operation.
      if (random.nextBoolean()) {
        assertMembers(set, model);
        for (long id : Arrays.copyOf(ids, 20)) {
          assertThat(set.contains(id)).isEqualTo(model.contains(id));
        }
      }
    }
    assertMembers(set, model);
    assertMembers(IdSetFormat.fromBytes(IdSetFormat.toBytes(set)), model);
    assertMembers(PortableFormat.read64(PortableFormat.write64(set)), model);
    operandChecks.forEach(Runnable::run);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void countsAgainstASerializedSetMatchAHashSet(int seed) throws Exception {
    Random random = new Random(seed);
    long base = Samples.base(random);
    long[] left = Samples.draw(random, base);
    long[] right = Samples.draw(random, base);
    IdSet set = Samples.build(random, left);
    long[] loose = right.clone();
    int kept = set.dropMembersFrom(loose, loose.length);
    assertThat(modelOf(Arrays.copyOf(loose, kept)))
        .isEqualTo(expected(Op.DIFFERENCE, modelOf(right), modelOf(left)));
    for (Op op : Op.values()) {
      long count = count(op, set, IdSetFormat.read(batch(right)));
      assertThat(IdSetFormat.readAmong(batch(right), set, set::contains))
          .isEqualTo(IdSet.intersection(set, IdSet.of(right)));
      assertThat(count).as("%s", op).isEqualTo(expected(op, modelOf(left), modelOf(right)).size());
    }
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void operationsOnManySetsMatchAHashSet(int seed) throws Exception {
    Random random = new Random(seed);
    long base = Samples.base(random);
    long[] common = Samples.draw(random, base);
    List<IdSet> sets = new ArrayList<>();
    Set<Long> any = new HashSet<>();
    Set<Long> all = new HashSet<>();
    for (int i = random.nextInt(5); i >= 0; i--) {
      Set<Long> model = expected(Op.UNION, modelOf(common), modelOf(Samples.draw(random, base)));
      all = sets.isEmpty() ? model : expected(Op.INTERSECTION, all, model);
      any.addAll(model);
      sets.add(Samples.build(random, model.stream().mapToLong(id -> id).toArray()));
    }
    assertMembers(IdSet.unionOf(sets), any);
    assertMembers(IdSet.intersectionOf(sets), all);
    assertMembers(IdSetFormat.unionOf(serialized(sets)), any);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void partsAndPiecesAreDisjointAndComplete(int seed) throws Exception {
    Random random = new Random(seed);
    long base = Samples.base(random);
    IdSet set = Samples.build(random, Samples.draw(random, base));
    set.addAll(IdSet.of(Samples.draw(random, base)));

    List<IdSet> parts = new ArrayList<>();
    IdSet[] byBlock = set.partition(3, block -> (int) (block % 3));
    for (int i = 0; i < byBlock.length; i++) {
      int part = i;
      if (byBlock[i] != null) {
        assertThat(Arrays.stream(byBlock[i].toArray()).map(id -> (id >>> 16) % 3).distinct())
            .containsExactly((long) part);
        parts.add(byBlock[i]);
      }
    }
    int maxBytes = 300 << random.nextInt(7);
    List<IdSet> pieces = set.pieces(maxBytes);
    for (IdSet piece : pieces) {
      assertThat(piece.isEmpty()).isFalse();
      assertThat(IdSetFormat.toBytes(piece)).hasSizeLessThanOrEqualTo(maxBytes);
      assertThat(ClickHouseFormat.write64(piece)).hasSizeLessThanOrEqualTo(maxBytes);
      assertThat(DruidFormat.write(piece)).hasSizeLessThanOrEqualTo(maxBytes);
    }
    long size = set.size();
    for (List<IdSet> split : List.of(parts, pieces)) {
      assertThat(IdSet.unionOf(split)).isEqualTo(set).hasSameHashCodeAs(set);
      assertThat(split.stream().mapToLong(IdSet::size).sum()).isEqualTo(size);
      split.forEach(part -> part.removeAll(IdSet.of(part.toArray())));
    }
    assertThat(Samples.sorted(Arrays.stream(set.toArray()))).hasSize((int) size);
  }

  private static long[] someOf(Set<Long> model, Random random) {
    double share = new double[] {0.02, 0.3, 0.9, 1}[random.nextInt(4)];
    return model.stream().filter(id -> random.nextDouble() < share).mapToLong(id -> id).toArray();
  }

  private static List<ByteBuffer> serialized(List<IdSet> sets) {
    return sets.stream().map(set -> ByteBuffer.wrap(IdSetFormat.toBytes(set))).toList();
  }

  private static ByteBuffer batch(long[] ids) {
    ByteBuffer out = ByteBuffer.allocate(IdSetFormat.maxBytes(ids.length));
    IdSetFormat.write(ids.clone(), 0, ids.length, out);
    return out.flip();
  }

  private static Set<Long> modelOf(long[] ids) {
    Set<Long> model = new HashSet<>();
    Arrays.stream(ids).forEach(model::add);
    return model;
  }

  private static Set<Long> expected(Op op, Set<Long> left, Set<Long> right) {
    Set<Long> result = new HashSet<>(left);
    switch (op) {
      case UNION -> result.addAll(right);
      case INTERSECTION -> result.retainAll(right);
      case DIFFERENCE -> result.removeAll(right);
      case XOR -> right.stream().filter(id -> !result.add(id)).forEach(result::remove);
    }
    return result;
  }

  private static IdSet fresh(Op op, IdSet left, IdSet right) {
    return switch (op) {
      case UNION -> IdSet.union(left, right);
      case INTERSECTION -> IdSet.intersection(left, right);
      case DIFFERENCE -> IdSet.difference(left, right);
      case XOR -> IdSet.xor(left, right);
    };
  }

  private static long count(Op op, IdSet left, IdSet right) {
    return switch (op) {
      case UNION -> left.unionSize(right);
      case INTERSECTION -> left.intersectionSize(right);
      case DIFFERENCE -> left.differenceSize(right);
      case XOR -> left.xorSize(right);
    };
  }

  private static void apply(Op op, IdSet left, IdSet right) {
    switch (op) {
      case UNION -> left.addAll(right);
      case INTERSECTION -> left.retainAll(right);
      case DIFFERENCE -> left.removeAll(right);
      case XOR -> left.toggleAll(right);
    }
  }

  private static void applySerialized(Op op, IdSet left, ByteBuffer right) throws Exception {
    if (op == Op.UNION) {
      IdSetFormat.addTo(left, right);
    } else {
      apply(op, left, IdSetFormat.read(right));
    }
    assertThat(right.hasRemaining()).isFalse();
  }

  private static void assertMembers(IdSet set, Set<Long> model) {
    assertThat(set.size()).isEqualTo(model.size());
    assertArrayEquals(Samples.sorted(model.stream().mapToLong(id -> id)), set.toArray());
  }
}
