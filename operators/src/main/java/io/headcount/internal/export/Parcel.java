package io.headcount.internal.export;

import io.headcount.internal.plan.Plan;
import io.headcount.internal.wire.ByteWriter;
import io.headcount.internal.wire.Chunk;
import io.headcount.internal.wire.Varints;
import io.headcount.internal.wire.WireSerializer;
import java.nio.ByteBuffer;

/**
 * Entries of one metric, from any shards, whose groups fall in one bucket.
 *
 * @param owner see {@link #ownerOf}
 * @param entries for each, its slice's start as a signed varint, then the entry as combine wrote it
 */
public record Parcel(int bucket, String owner, Chunk entries) {

  /** A metric's name and what its entries mean, so that a changed metric never reads old ones. */
  static String ownerOf(Plan plan) {
    return plan.name() + plan.fields() + plan.sets() + plan.metric().windows();
  }

  /** An owner's name, for messages. */
  static String metricOf(String owner) {
    return owner.substring(0, owner.indexOf('[', 1));
  }

  /** Writes and reads parcels. */
  public static final class Serializer extends WireSerializer<Parcel> {
    public Serializer() {
      super(Parcel.class, 1);
    }

    @Override
    protected void write(Parcel parcel, ByteWriter out) {
      writeText(parcel.owner, out.varint(parcel.bucket));
      parcel.entries.write(out);
    }

    @Override
    protected Parcel read(ByteBuffer in) {
      return new Parcel(Varints.readInt(in), readText(in), Chunk.read(in));
    }
  }
}
