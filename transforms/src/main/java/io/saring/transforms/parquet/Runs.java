package io.saring.transforms.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;

/** Levels or dictionary ids, read by parquet-java once the lengths of their runs are checked. */
final class Runs {
  /** Writers round a packed run up, some by hundreds of values. */
  private static final int MAX_PADDING = 4096;

  private final RunLengthBitPackingHybridDecoder decoder;
  private long left;

  Runs(PageBytes bytes, int width, int entries, Allowance.Share share) throws BadParquetException {
    try {
      decoder = new RunLengthBitPackingHybridDecoder(width, bytes.stream());
      left = held(bytes.stream(), width, entries, share);
    } catch (IOException | RuntimeException e) {
      throw BadParquetException.undecodable(e);
    }
  }

  /**
   * How many values are safe to read. The library allocates a packed run whole, fills one that is
   * cut short with zeros, and repeats an empty one for ever.
   */
  static long held(ByteBufferInputStream in, int width, int entries, Allowance.Share share)
      throws IOException {
    long held = 0;
    long lastBuffer = 0;
    while (held < entries && in.available() > 0) {
      int header = BytesUtils.readUnsignedVarInt(in);
      boolean packed = (header & 1) == 1;
      long count = (long) (header >>> 1) * (packed ? Byte.SIZE : 1);
      if (count == 0 || (packed && held + count > (long) entries + MAX_PADDING)) {
        break;
      }
      long length = ((packed ? count : 1) * width + 7) / Byte.SIZE;
      if (packed) {
        share.atLeast(lastBuffer + count * Integer.BYTES + length);
        lastBuffer = count * Integer.BYTES;
      }
      if (length > in.available()) {
        // Some writers leave out the padding of the last group.
        return packed ? held + (long) in.available() * Byte.SIZE / width : held;
      }
      in.skipFully(length);
      held += count;
    }
    return held;
  }

  /** Reads values, each of which must be from 0 to {@code max}. */
  void read(int[] out, int from, int count, int max) throws BadParquetException {
    left -= count;
    if (left < 0) {
      throw BadParquetException.shortPage();
    }
    int outside = 0;
    try {
      for (int i = from; i < from + count; i++) {
        int value = decoder.readInt();
        out[i] = value;
        outside |= value | (max - value);
      }
    } catch (IOException | RuntimeException e) {
      throw BadParquetException.undecodable(e);
    }
    if (outside < 0) {
      throw BadParquetException.damaged("a level or a dictionary id is out of range");
    }
  }
}
