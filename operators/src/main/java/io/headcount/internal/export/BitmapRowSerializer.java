package io.headcount.internal.export;

import io.headcount.api.BitmapRow;
import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.Varints;
import io.headcount.internal.wire.WireSerializer;
import io.headcount.state.IdSetFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;

/** Writes and reads bitmap rows, their parts in the record's order. */
public final class BitmapRowSerializer extends WireSerializer<BitmapRow> {
  public BitmapRowSerializer() {
    super(BitmapRow.class, 1);
  }

  @Override
  protected void write(BitmapRow row, ByteWriter out) {
    writeText(row.metric(), out);
    out.signed(row.time().toEpochMilli()).signed(row.end().toEpochMilli());
    writeText(row.setName(), out);
    writeTexts(row.fields(), out);
    writeTexts(row.values(), out);
    out.ids(row.ids());
  }

  @Override
  protected BitmapRow read(ByteBuffer in) throws IOException {
    return new BitmapRow(
        readText(in),
        Instant.ofEpochMilli(Varints.readSigned(in)),
        Instant.ofEpochMilli(Varints.readSigned(in)),
        readText(in),
        readTexts(in),
        readTexts(in),
        IdSetFormat.read(in));
  }
}
