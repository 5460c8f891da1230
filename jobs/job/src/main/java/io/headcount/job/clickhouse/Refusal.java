package io.headcount.job.clickhouse;

import java.io.IOException;

/** A failure that trying again would not mend. */
final class Refusal extends IOException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message);
  }

  Refusal(String message, Throwable cause) {
    super(message, cause);
  }
}
