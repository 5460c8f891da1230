/** Flink's view of an id set: its type, serializer and serializer snapshot. */
package io.headcount.state.flink;
