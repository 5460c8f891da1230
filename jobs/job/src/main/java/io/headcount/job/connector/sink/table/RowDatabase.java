package io.headcount.job.connector.sink.table;

import io.headcount.job.connector.output.Retries;
import io.headcount.job.connector.sink.rows.RowColumns;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/** A database with a table for each metric, whose key is {@code (window_end, row_key)}. */
public interface RowDatabase extends Serializable {
  /** The statement that makes a metric's table. */
  String ddl(RowColumns columns);

  /** Connects on first use, and again after a fault. */
  TableSession connect(Retries retries);

  /** Calls block until the server has acknowledged them, and may be repeated without harm. */
  interface TableSession extends Closeable {
    /** Refuses a table that exists and does not fit, and changes nothing. */
    void check(RowColumns columns) throws IOException;

    /** Makes the table or adds its missing columns, checks it, and tries the account's rights. */
    void prepare(RowColumns columns) throws IOException;

    /** The latest end of a window in the table, or the least long if it is empty or missing. */
    long latestEndMillis(RowColumns columns, boolean onlyFinal, Instant atMost) throws IOException;

    /**
     * Upserts rows and deletes tombstones' keys, which all differ. A key's revision never falls.
     */
    void write(RowColumns columns, List<TableRow> rows) throws IOException;

    /**
     * Deletes the provisional rows of the windows that end in {@code (after, through]}.
     *
     * @param through one time, or for cohorts one for each period. None is later than the first
     */
    void deleteProvisional(RowColumns columns, Instant after, List<Instant> through)
        throws IOException;
  }
}
