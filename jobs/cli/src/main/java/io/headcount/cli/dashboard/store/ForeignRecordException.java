package io.headcount.cli.dashboard.store;

/** A record is not a row of any of the job's metrics. The message says why. */
public final class ForeignRecordException extends Exception {
  ForeignRecordException(String reason) {
    super(reason, null, false, false);
  }
}
