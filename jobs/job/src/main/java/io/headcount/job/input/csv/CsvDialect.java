package io.headcount.job.input.csv;

/**
 * How one input writes its rows.
 *
 * @param lineBreak the last byte of a line
 * @param padded whether spaces round a cell are layout, as in {@code a, b, c}
 */
record CsvDialect(char separator, char lineBreak, boolean padded) {}
