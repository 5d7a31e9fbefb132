package io.saring.transforms.parquet;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.WideVector;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;

/** A chunk of text, bytes or wide decimals. */
final class BinaryValues implements ChunkValues {
  static final int PAGE_BYTES = 1 << 20;

  private final BinaryDictionary dictionary = new BinaryDictionary();
  private final WideDecimals wide = new WideDecimals();
  private Binaries source = Binaries.NONE;
  private int[] rows = new int[0];
  private int count;
  private boolean plain;

  @Override
  public Encoding load(PrimitiveType type, Vector vector, int[] rows, int count) {
    this.count = count;
    if (vector instanceof WideVector decimals) {
      this.source = new Binaries(wide.convert(decimals, rows, count, type.getTypeLength()), true);
      this.rows = wide.rows();
    } else {
      this.source = new Binaries((BytesVector) vector, false);
      this.rows = rows;
    }
    plain = !dictionary.build(source, this.rows, count);
    return plain ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
  }

  @Override
  public ChunkDictionary dictionary() {
    return dictionary;
  }

  @Override
  public void put(int from, int to, ByteSink out) {
    for (int i = from; i < to; i++) {
      source.putPlain(rows[i], out);
    }
  }

  @Override
  public int pageLimit(int from) {
    if (plain) {
      long bytes = 0;
      for (int i = from; i < count && i - from < ChunkWriter.PAGE_ENTRIES; i++) {
        bytes += Integer.BYTES + source.length(rows[i]);
        if (bytes >= PAGE_BYTES) {
          return i + 1;
        }
      }
    }
    return NO_LIMIT;
  }

  @Override
  public void addBounds(int from, int to, Statistics<?> statistics) {
    if (plain) {
      source.addBounds(rows, from, to, statistics);
    } else {
      dictionary.addBounds(from, to, statistics);
    }
  }
}
