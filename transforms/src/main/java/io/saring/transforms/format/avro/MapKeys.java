package io.saring.transforms.format.avro;

import io.saring.schemas.block.Interner;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.text.ValueText;
import java.io.IOException;
import java.util.Arrays;

/** Reads the keys of maps and refuses a repeated one, which readers of Parquet would choke on. */
final class MapKeys {
  private static final int REMEMBERED_BYTES = 1 << 16;

  private Interner keys = new Interner();
  private long keptBytes;

  /** For each key, the number of the last map that had it. */
  private long[] lastMap = new long[16];

  private long map;

  void startMap() {
    map++;
    if (keptBytes > REMEMBERED_BYTES) {
      keys = new Interner();
      lastMap = new long[16];
      keptBytes = 0;
    }
  }

  void read(Cursor in, VectorBuilder out) throws IOException {
    int length = in.readLength();
    int from = in.take(length);
    ScalarReaders.addText(in, from, from + length, out);
    int known = keys.size();
    int id = keys.intern(in.bytes(), from, from + length);
    keptBytes += id == known ? length + 1 : 0;
    if (id == lastMap.length) {
      lastMap = Arrays.copyOf(lastMap, 2 * id);
    }
    if (lastMap[id] == map) {
      in.unfit("a map has a second value for " + ValueText.quote(in.bytes(), from, from + length));
    }
    lastMap[id] = map;
  }
}
