package io.saring.transforms.parquet;

import io.saring.schemas.block.Words;
import java.util.Arrays;

/** Reads levels and dictionary ids from a mix of runs and bit-packed groups. */
final class HybridDecoder {
  private final PageBytes bytes;
  private final int width;
  private long left;
  private boolean packed;
  private int repeated;

  /** In a packed run, the next value and the end of the run's bytes. */
  private long bit;

  private long endBit;

  HybridDecoder(PageBytes bytes, int width) throws BadParquetException {
    if (width > Integer.SIZE) {
      throw BadParquetException.damaged("dictionary ids are " + width + " bits wide");
    }
    this.bytes = bytes;
    this.width = width;
  }

  /** Dictionary ids, which follow their width. A page of nulls may lack even that. */
  static HybridDecoder ofIds(PageBytes page) throws BadParquetException {
    return new HybridDecoder(page, page.remaining() == 0 ? 0 : page.readByte());
  }

  /** Reads values, each of which must be from 0 to {@code max}. */
  void read(int[] out, int from, int count, int max) throws BadParquetException {
    int outside = 0;
    for (int at = from, to = from + count; at < to; ) {
      while (left == 0) {
        startRun();
      }
      int length = (int) Math.min(left, to - at);
      if (packed) {
        outside |= unpack(out, at, at + length, max);
      } else {
        Arrays.fill(out, at, at + length, repeated);
        outside |= repeated | (max - repeated);
      }
      left -= length;
      at += length;
    }
    if (outside < 0) {
      throw BadParquetException.damaged("a level or a dictionary id is out of range");
    }
  }

  private void startRun() throws BadParquetException {
    long header = bytes.readVarint() & 0xFFFFFFFFL;
    packed = (header & 1) == 1;
    left = header >>> 1;
    if (packed) {
      // Some writers leave out the padding of the last group.
      bit = (long) Byte.SIZE * bytes.take(Math.min(left * width, bytes.remaining()));
      endBit = (long) Byte.SIZE * bytes.position();
      left *= Byte.SIZE;
    } else {
      int length = (width + 7) / Byte.SIZE;
      repeated = (int) Words.prefix(bytes.data, bytes.take(length), length);
    }
  }

  /** Returns a negative number if a value is out of range. */
  private int unpack(int[] out, int from, int to, int max) throws BadParquetException {
    long next = bit;
    bit += (long) (to - from) * width;
    if (bit > endBit) {
      throw BadParquetException.damaged("a page ends inside a run");
    }
    byte[] data = bytes.data;
    int mask = (int) ((1L << width) - 1);
    int outside = 0;
    for (int i = from; i < to; i++, next += width) {
      int value = (int) PageBytes.bitsAt(data, next) & mask;
      out[i] = value;
      outside |= value | (max - value);
    }
    return outside;
  }
}
