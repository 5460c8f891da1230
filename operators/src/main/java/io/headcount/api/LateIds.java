package io.headcount.api;

import io.headcount.state.IdSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Events that were on time by their own task's watermark and late by the job's, summed by group.
 * That happens only when a source resumes after it was marked idle, or a rescaled job has yet to
 * see a watermark.
 *
 * @param timeMillis the start of the step that the events fell in
 * @param groupValues the values of the metric's {@code by} fields
 */
public record LateIds(
    String metric, long timeMillis, List<@Nullable String> groupValues, long events, IdSet ids) {}
