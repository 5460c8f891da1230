package io.headcount.cli.dashboard.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

class KeyRangeTest {
  @Test
  void damagedFileFailsTheScanAndDoesNotEndIt(@TempDir Path dir) throws Exception {
    RocksDB.loadLibrary();
    try (RocksDB db = RocksDB.open(dir.toString())) {
      for (int row = 0; row < 10_000; row++) {
        db.put(ByteBuffer.allocate(Integer.BYTES).putInt(row).array(), new byte[20]);
      }
      db.compactRange();
      Path table = dir.resolve("." + db.getLiveFilesMetaData().get(0).fileName());
      try (FileChannel file = FileChannel.open(table, StandardOpenOption.WRITE)) {
        file.write(ByteBuffer.allocate(100), file.size() / 2);
      }

      try (KeyRange range = KeyRange.under(db, null, new byte[1])) {
        assertThatThrownBy(
                () -> {
                  while (range.hasRow()) {
                    range.cursor.next();
                  }
                })
            .hasMessageContaining("cannot read rows");
      }
    }
  }
}
