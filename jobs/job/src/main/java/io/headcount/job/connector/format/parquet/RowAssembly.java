package io.headcount.job.connector.format.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.headcount.job.connector.format.typed.ColumnBlock;
import io.headcount.job.connector.format.typed.RowWriter;
import io.headcount.job.connector.format.typed.WantedFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Puts one value together from the columns below it. Each entry of a column has two levels: how
 * much of its path is defined, and which list it goes on with. For an optional list of optional
 * tags:
 *
 * <pre>
 * row          definition, repetition, value
 * null         0 0
 * []           1 0
 * ["a", null]  3 0 a;  2 1
 * </pre>
 *
 * All columns below a value agree on its shape, so the first speaks for them.
 */
abstract class RowAssembly {
  /** The columns that are read for this value. */
  final List<LeafColumn> leaves = new ArrayList<>();

  abstract void read(RowWriter out);

  /** Whether the value stops short of this level. If so, its one entry in each column is passed. */
  final boolean passIfBelow(int defined) {
    if (defined == 0 || leaves.get(0).definition() >= defined) {
      return false;
    }
    leaves.forEach(LeafColumn::passNull);
    return true;
  }

  static final class Member {
    final byte[] name;
    final WantedFields wanted;
    final RowAssembly value;

    Member(String name, WantedFields wanted, RowAssembly value) {
      this.name = name.getBytes(UTF_8);
      this.wanted = wanted;
      this.value = value;
    }
  }

  static final class Group extends RowAssembly {
    private final int defined;
    private final Member[] members;

    Group(int defined, List<Member> members) {
      this.defined = defined;
      this.members = members.toArray(Member[]::new);
      members.forEach(member -> leaves.addAll(member.value.leaves));
    }

    @Override
    void read(RowWriter out) {
      if (passIfBelow(defined)) {
        out.nothing();
        return;
      }
      out.beginRecord();
      for (Member member : members) {
        out.field(member.wanted, member.name);
        member.value.read(out);
      }
      out.endRecord();
    }

    /** Whether each member is a named column. */
    boolean isFlat() {
      return members.length > 0
          && Arrays.stream(members)
              .allMatch(member -> member.value instanceof LeafColumn && member.wanted.isNamed());
    }

    /** Reads rows that are {@link #isFlat}, and says how many; none if the block refuses them. */
    int readColumns(ColumnBlock out, int most) {
      int rows = most;
      for (LeafColumn leaf : leaves) {
        rows = Math.min(rows, leaf.ready());
      }
      if (rows == 0) {
        return 0;
      }
      out.begin(rows);
      for (int i = 0; i < members.length; i++) {
        leaves.get(i).readAhead(rows, out.column(i, members[i].wanted), members[i].name);
      }
      if (!out.end()) {
        return 0;
      }
      for (LeafColumn leaf : leaves) {
        leaf.pass(rows);
      }
      return rows;
    }
  }

  /** A list, or a map whose parts are the key and the value. */
  static final class Repeat extends RowAssembly {
    private final int defined;
    private final int repeats;
    private final boolean isMap;
    private final List<RowAssembly> parts;

    Repeat(int defined, int repeats, boolean isMap, List<RowAssembly> parts) {
      this.defined = defined;
      this.repeats = repeats;
      this.isMap = isMap;
      this.parts = parts;
      parts.forEach(part -> leaves.addAll(part.leaves));
    }

    @Override
    void read(RowWriter out) {
      if (passIfBelow(defined)) {
        out.nothing();
        return;
      }
      out.begin(isMap);
      if (!passIfBelow(defined + 1)) {
        do {
          if (isMap) {
            out.key();
          }
          parts.forEach(part -> part.read(out));
        } while (leaves.get(0).repetition() == repeats);
      }
      out.end(isMap);
    }
  }
}
