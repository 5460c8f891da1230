package io.headcount.job.expr;

import java.math.BigDecimal;

/** A constant. Its type decides how a field is compared with it. */
public sealed interface Literal extends Term {
  /** A number, held without trailing zeros so that equal numbers are equal records. */
  record Decimal(BigDecimal value) implements Literal {
    public Decimal {
      value = value.stripTrailingZeros();
    }

    @Override
    public String toString() {
      return value.toPlainString();
    }
  }

  /** Text, ordered by code point. */
  record Text(String value) implements Literal {
    /** Negative, zero or positive as {@code left} comes before, with or after {@code right}. */
    public static int compare(String left, String right) {
      int shorter = Math.min(left.length(), right.length());
      for (int i = 0; i < shorter; i++) {
        if (left.charAt(i) != right.charAt(i)) {
          return left.codePointAt(i) - right.codePointAt(i);
        }
      }
      return left.length() - right.length();
    }

    @Override
    public String toString() {
      return "'" + value.replace("'", "''") + "'";
    }
  }

  /** True or false, of which false is the smaller. */
  record Bool(boolean value) implements Literal {
    @Override
    public String toString() {
      return String.valueOf(value);
    }
  }
}
