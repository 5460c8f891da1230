package io.headcount.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares printed rows in any order. Fractions may differ in their last digits. */
final class SameRows {
  private static final Comparator<JsonNode> NEARLY = (a, b) -> isNear(a, b) ? 0 : 1;

  private SameRows() {}

  static void check(List<JsonNode> actual, List<JsonNode> expected) {
    Map<JsonNode, JsonNode> missing = new HashMap<>();
    expected.forEach(row -> missing.put(keyOf(row), row));
    List<String> faults = new ArrayList<>();
    for (JsonNode row : actual) {
      JsonNode wanted = missing.remove(keyOf(row));
      if (wanted == null || !wanted.equals(NEARLY, row)) {
        faults.add("\ngot " + row + "\nfor " + wanted);
      }
    }
    missing.values().forEach(row -> faults.add("\nmissing " + row));
    assertThat(faults.stream().limit(5))
        .as("%d wrong of %d rows", faults.size(), expected.size())
        .isEmpty();
    assertThat(actual).isNotEmpty();
  }

  private static JsonNode keyOf(JsonNode row) {
    return row.<ObjectNode>deepCopy().without("values");
  }

  private static boolean isNear(JsonNode a, JsonNode b) {
    if (!a.isNumber() || !b.isNumber()) {
      return a.equals(b);
    }
    BigDecimal difference = a.decimalValue().subtract(b.decimalValue()).abs();
    return difference.compareTo(b.decimalValue().abs().movePointLeft(14)) <= 0;
  }
}
