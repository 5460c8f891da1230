package io.headcount.api;

import java.io.Serializable;
import java.math.BigDecimal;

/**
 * Arithmetic over a metric's earlier columns. It is exact, except that a quotient has 16
 * significant digits. A null operand or a division by zero gives null.
 */
public sealed interface Formula extends Serializable {
  static Formula column(String name) {
    return new Reference(name);
  }

  static Formula number(BigDecimal value) {
    return new Literal(value);
  }

  default Formula plus(Formula other) {
    return new Binary(Operator.PLUS, this, other);
  }

  default Formula minus(Formula other) {
    return new Binary(Operator.MINUS, this, other);
  }

  default Formula times(Formula other) {
    return new Binary(Operator.TIMES, this, other);
  }

  default Formula dividedBy(Formula other) {
    return new Binary(Operator.DIVIDE, this, other);
  }

  /** The ways to combine two numbers. */
  enum Operator {
    PLUS,
    MINUS,
    TIMES,
    DIVIDE
  }

  /** See {@link #column}. */
  record Reference(String name) implements Formula {}

  /** See {@link #number}. */
  record Literal(BigDecimal value) implements Formula {}

  /** Two numbers combined. */
  record Binary(Operator operator, Formula left, Formula right) implements Formula {}
}
