package io.headcount.internal.wire;

import io.headcount.api.LateIds;
import io.headcount.state.IdSetFormat;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Writes and reads {@link LateIds}. */
public final class LateIdsSerializer extends WireSerializer<LateIds> {
  public LateIdsSerializer() {
    super(LateIds.class, 1);
  }

  @Override
  protected void write(LateIds late, ByteWriter out) {
    writeText(late.metric(), out);
    writeTexts(late.groupValues(), out.signed(late.timeMillis()));
    out.varint(late.events()).ids(late.ids());
  }

  @Override
  protected LateIds read(ByteBuffer in) throws IOException {
    return new LateIds(
        readText(in),
        Varints.readSigned(in),
        readTexts(in),
        Varints.read(in),
        IdSetFormat.read(in));
  }
}
