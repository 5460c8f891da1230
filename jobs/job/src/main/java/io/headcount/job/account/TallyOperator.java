package io.headcount.job.account;

import io.headcount.job.event.Event;
import io.headcount.job.event.EventBundle;
import io.headcount.job.event.EventColumns;
import io.headcount.job.event.EventSink;
import io.headcount.job.event.Unreadable;
import io.headcount.job.event.record.BadRecord;
import io.headcount.job.event.record.Reason;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/**
 * Counts events in the task that read them, and reports to the {@link Ledger} on a timer and before
 * each barrier. It keeps no state, since Flink forgets the state of a reader that has finished.
 */
abstract class TallyOperator extends AbstractStreamOperator<Event>
    implements OneInputStreamOperator<Event, Event> {
  /** What has changed since the last report, as an {@link Account}'s bytes. */
  static final OutputTag<byte[]> REPORTS =
      new OutputTag<>("reports", PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);

  static final OutputTag<String> REJECTS = new OutputTag<>("rejects", Types.STRING);

  private static final long serialVersionUID = 1;
  private static final long REPORT_MILLIS = 250;

  private final boolean writesRejects;

  transient Account news;

  private transient Account reported;

  TallyOperator(boolean writesRejects) {
    this.writesRejects = writesRejects;
  }

  @Override
  public void open() throws Exception {
    super.open();
    news = new Account();
    reported = new Account();
    var unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(now -> report(), REPORT_MILLIS, REPORT_MILLIS);
  }

  final void turnAway(Event event, BadRecord why) {
    Reason reason = why.reason();
    list(event, reason, "", why.detail(), reported.count(reason) + news.count(reason));
    news.add(reason, 1);
  }

  final void listUnreadable(Event event) {
    List<Unreadable> values = event.unreadable();
    for (Unreadable value : values) {
      long earlier = reported.unreadable(value.field()) + news.unreadable(value.field());
      list(event, Reason.UNREADABLE, value.field(), value.detail(), earlier);
      news.unreadable.merge(value.field(), 1L, Long::sum);
    }
    if (!values.isEmpty()) {
      news.add(Reason.UNREADABLE, 1);
    }
  }

  private void list(Event event, Reason reason, String field, String detail, long earlier) {
    if (earlier < Account.EXAMPLES) {
      news.examples.add(new Account.Example(reason, field, event.where(), detail, event.excerpt()));
    }
    if (writesRejects) {
      output.collect(REJECTS, new StreamRecord<>(RejectJson.of(event, reason, field, detail)));
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
    report();
  }

  @Override
  public void finish() throws IOException {
    report();
  }

  private void report() throws IOException {
    if (!news.isEmpty()) {
      output.collect(REPORTS, new StreamRecord<>(AccountFormat.write(news)));
      reported.add(news);
      news = new Account();
    }
  }

  /** Counts every record, and passes on the good ones. */
  static final class OfRead extends TallyOperator {
    private static final long serialVersionUID = 1;

    private final List<String> paths;
    private transient int[] unseenSlots;
    private transient EventBundle goodOnes;

    OfRead(List<String> paths, boolean writesRejects) {
      super(writesRejects);
      this.paths = paths;
    }

    @Override
    public void open() throws Exception {
      super.open();
      unseenSlots = IntStream.range(0, paths.size()).toArray();
      goodOnes = new EventBundle();
    }

    @Override
    public void processElement(StreamRecord<Event> element) {
      Event event = element.getValue();
      if (event instanceof EventBundle bundle) {
        output.collect(new StreamRecord<>(goodOnes.of(out -> decode(bundle, out))));
      } else if (event.gap() != null || count(event)) {
        output.collect(element);
      }
    }

    private void decode(EventBundle bundle, EventSink out) {
      bundle.decodeInBulk(
          new EventSink() {
            @Override
            public void accept(Event event) {
              if (count(event)) {
                out.accept(event);
              }
            }

            @Override
            public void acceptAll(EventColumns events) {
              news.read += events.size();
              int withoutId = events.withoutId();
              news.withoutId += withoutId;
              news.withId += events.size() - withoutId;
              for (int i = 0; i < events.size() && unseenSlots.length > 0; i++) {
                seeFields(events.event(i));
              }
              out.acceptAll(events);
            }
          });
    }

    /** Says whether the event is good. */
    private boolean count(Event event) {
      news.read++;
      seeFields(event);
      BadRecord rejection = event.rejection();
      if (rejection == null) {
        accept(event);
      } else if (rejection.reason() == Reason.SKIPPED) {
        news.add(Reason.SKIPPED, 1);
      } else {
        turnAway(event, rejection);
      }
      return rejection == null;
    }

    private void accept(Event event) {
      if (event.ids().isEmpty()) {
        news.withoutId++;
      } else {
        news.withId++;
      }
      if (event.hasFlaws()) {
        listUnreadable(event);
      }
    }

    private void seeFields(Event event) {
      for (int slot : unseenSlots) {
        if (event.has(slot)) {
          see(slot);
        }
      }
    }

    private void see(int slot) {
      news.seen.add(paths.get(slot));
      unseenSlots = Arrays.stream(unseenSlots).filter(unseen -> unseen != slot).toArray();
    }
  }

  /** Counts the events that came back as corrections. */
  static final class OfCorrections extends TallyOperator {
    private static final long serialVersionUID = 1;

    OfCorrections() {
      super(false);
    }

    @Override
    public void processElement(StreamRecord<Event> element) {
      news.corrections++;
    }
  }

  /** Counts the events that came back as late. */
  static final class OfLate extends TallyOperator {
    private static final long serialVersionUID = 1;

    OfLate(boolean writesRejects) {
      super(writesRejects);
    }

    @Override
    public void processElement(StreamRecord<Event> element) {
      Event event = element.getValue();
      String detail =
          "the windows of "
              + Instant.ofEpochMilli(event.timeMillis())
              + " had closed; see input.corrections";
      turnAway(event, new BadRecord(Reason.LATE, detail));
      if (event.ids().isEmpty()) {
        news.withoutId--;
      }
    }
  }
}
