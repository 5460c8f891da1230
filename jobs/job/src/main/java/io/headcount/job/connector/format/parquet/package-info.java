/**
 * Parquet files. Parquet's library decodes the footer, the pages' headers, levels and values. Pages
 * are fetched here, since its own file reader needs Hadoop. It uses {@code typed}.
 */
package io.headcount.job.connector.format.parquet;
