package io.headcount.state;

import java.io.IOException;

/** Every byte format, for tests that hold for all of them. */
enum Format {
  OWN,
  PORTABLE_32,
  PORTABLE_64,
  CLICKHOUSE_32,
  CLICKHOUSE_64,
  DRUID;

  boolean isNarrow() {
    return this == PORTABLE_32 || this == CLICKHOUSE_32;
  }

  byte[] write(IdSet set) {
    return switch (this) {
      case OWN -> IdSetFormat.toBytes(set);
      case PORTABLE_32 -> PortableFormat.write32(set);
      case PORTABLE_64 -> PortableFormat.write64(set);
      case CLICKHOUSE_32 -> ClickHouseFormat.write32(set);
      case CLICKHOUSE_64 -> ClickHouseFormat.write64(set);
      case DRUID -> DruidFormat.write(set);
    };
  }

  IdSet read(byte[] bytes) throws IOException {
    return switch (this) {
      case OWN -> IdSetFormat.fromBytes(bytes);
      case PORTABLE_32, PORTABLE_64 -> PortableFormat.read(bytes);
      case CLICKHOUSE_32 -> ClickHouseFormat.read32(bytes);
      case CLICKHOUSE_64 -> ClickHouseFormat.read64(bytes);
      case DRUID -> DruidFormat.read(bytes);
    };
  }
}
