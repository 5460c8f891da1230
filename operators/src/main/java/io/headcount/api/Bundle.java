package io.headcount.api;

import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An element of the input stream that stands for many events, so that Flink's cost for each element
 * is paid once for them all. Its class is a subtype of the events' own. It is no event itself, and
 * its timestamp is not used.
 */
public interface Bundle<T> {
  /** Called once, to hand over all the events. */
  void sendTo(Receiver<T> receiver);

  /** What it is given may be overwritten once a call returns. Times are epoch milliseconds. */
  interface Receiver<T> {
    void add(T event, long timeMillis);

    /** Counts several times as fast, unless a metric has an aggregate, a list or a sequence. */
    void addAll(Columns<T> events);
  }

  /**
   * Some hundreds of events. Each has at most one id of each kind, no {@link Metric#unreadable}
   * value, and no id or group value that is too long. Arrays are by index, and may be longer than
   * {@link #size}.
   */
  interface Columns<T> {
    /** Stands for the id of an event that has none, so no event here may have this id. */
    long NO_ID = Long.MIN_VALUE;

    int size();

    long[] timesMillis();

    /** The ids of a kind that has integers. Null stands for the job's own. */
    long[] integers(@Nullable IdKind<T> kind);

    /** For a kind that has strings, what hands over the id of the event at an index. */
    ObjIntConsumer<StringIdReader.Ids> strings(@Nullable IdKind<T> kind);

    /** It is asked for often, and may be overwritten by the next call. */
    T event(int index);

    /** Reads a group field of every event, even of those that its metric filters out. */
    default void read(Field<T, String> field, @Nullable String[] into) {
      for (int index = 0; index < size(); index++) {
        into[index] = field.of(event(index));
      }
    }
  }
}
