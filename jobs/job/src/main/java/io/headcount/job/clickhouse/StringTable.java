package io.headcount.job.clickhouse;

import com.clickhouse.client.api.data_formats.internal.BinaryStreamReader;
import io.headcount.api.DictionaryBlock;
import io.headcount.api.DictionaryLog;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The dictionary of string ids as a table with a row for each, which users can query too. */
record StringTable(Schema schema) implements DictionaryLog {
  /** Well within the million rows that ClickHouse inserts atomically. */
  private static final int INSERT_ROWS = 200_000;

  @Override
  public Session open() throws IOException {
    if (schema.ids() != ClickHouseSink.Ids.STRINGS) {
      throw new Refusal(
          "the job's ids are strings, but its ClickHouse sink is for " + schema.ids());
    }
    var connection = new Connection(schema.database(), () -> {});
    Table table = schema.strings();
    byte[] header = ClickHouseSink.prepareOrClose(schema, connection).get(table);
    return new Open(connection, table, Objects.requireNonNull(header));
  }

  @Override
  public String toString() {
    return "the ClickHouse table " + schema.strings().name();
  }

  private record Place(int shards, int shard, int number, long lineage) {}

  private static final class Open implements Session {
    private final Connection connection;
    private final Table table;
    private final byte[] header;

    Open(Connection connection, Table table, byte[] header) {
      this.connection = connection;
      this.table = table;
      this.header = header;
    }

    @Override
    public void read(int[] from, Reader reader) throws IOException {
      // A shard's integers rise with its blocks, so the table's own order serves.
      String wanted =
          """
          SELECT true, id, string, shards, shard, block, lineage FROM %s
          WHERE shards != %d OR block >= %s[shard + 1] ORDER BY id, lineage\
          """
              .formatted(Sql.identifier(table.name()), from.length, Arrays.toString(from));
      connection.stream("read " + table.name(), wanted, rows -> readBlocks(rows, reader));
    }

    private static void readBlocks(InputStream rows, Reader reader) throws IOException {
      var in = new DataInputStream(new BufferedInputStream(rows));
      List<byte[]> strings = new ArrayList<>();
      Place current = null;
      long firstId = 0;
      // Each row begins with a constant byte, whose absence is the only clean end.
      while (in.read() >= 0) {
        long id = Long.reverseBytes(in.readLong());
        byte[] string = in.readNBytes(BinaryStreamReader.readVarInt(in));
        var place =
            new Place(
                Integer.reverseBytes(in.readInt()),
                Integer.reverseBytes(in.readInt()),
                Integer.reverseBytes(in.readInt()),
                Long.reverseBytes(in.readLong()));
        if (!place.equals(current)) {
          hand(current, firstId, strings, reader);
          current = place;
          firstId = id;
        }
        // Anything else is a retried insert's copy, or follows a hole that the lineage will show.
        if (id == firstId + strings.size()) {
          strings.add(string);
        }
      }
      hand(current, firstId, strings, reader);
    }

    private static void hand(@Nullable Place at, long firstId, List<byte[]> strings, Reader reader)
        throws Refusal {
      if (at == null) {
        return;
      }
      try {
        reader.accept(
            DictionaryBlock.of(
                at.shards(), at.shard(), at.number(), at.lineage(), firstId, strings));
      } catch (IOException | RuntimeException e) {
        // The reader's failure is not the server's, so it must not be retried.
        throw new Refusal(String.valueOf(e.getMessage()), e);
      }
      strings.clear();
    }

    @Override
    public void append(List<DictionaryBlock> blocks) throws IOException {
      var encoder = new RowBinary();
      List<byte[]> encoded = new ArrayList<>();
      int rows = 0;
      for (DictionaryBlock block : blocks) {
        for (int i = 0; i < block.size(); i++) {
          encoder.int64(block.firstId() + i).string(block.utf8(i));
          encoder.int32(block.shards()).int32(block.shard());
          encoder.int32(block.number()).int64(block.lineage());
        }
        encoded.add(encoder.take());
        rows += block.size();
        if (rows >= INSERT_ROWS) {
          connection.insert(table, header, encoded);
          encoded.clear();
          rows = 0;
        }
      }
      if (rows > 0) {
        connection.insert(table, header, encoded);
      }
    }

    @Override
    public void close() {
      connection.close();
    }
  }
}
