package io.saring.transforms.parquet;

import io.saring.schemas.block.Words;

/** The unread part of a page. Its array goes on for {@link #SLACK} bytes, for reads by the word. */
final class PageBytes {
  static final int SLACK = 2 * Long.BYTES;
  static final PageBytes NONE = new PageBytes(new byte[SLACK], 0, 0);

  final byte[] data;
  private final int end;
  private int at;

  PageBytes(byte[] data, int from, int to) {
    this.data = data;
    this.at = from;
    this.end = to;
  }

  int position() {
    return at;
  }

  int remaining() {
    return end - at;
  }

  /** Passes over bytes, and returns where they start. */
  int take(long length) throws BadParquetException {
    require(length);
    int start = at;
    at += (int) length;
    return start;
  }

  void require(long length) throws BadParquetException {
    if (length < 0 || length > end - at) {
      throw BadParquetException.damaged("a page ends before its values do");
    }
  }

  PageBytes slice(long length) throws BadParquetException {
    int start = take(length);
    return new PageBytes(data, start, at);
  }

  PageBytes copy() {
    return new PageBytes(data, at, end);
  }

  int readByte() throws BadParquetException {
    return data[take(1)] & 0xFF;
  }

  int readInt() throws BadParquetException {
    return (int) Words.get(data, take(Integer.BYTES));
  }

  long readVarint() throws BadParquetException {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int part = readByte();
      value |= (long) (part & 0x7F) << shift;
      if (part < 0x80) {
        return value;
      }
    }
  }

  long readZigzag() throws BadParquetException {
    long value = readVarint();
    return (value >>> 1) ^ -(value & 1);
  }

  /** At least 57 bits, counted from the start of the array. */
  static long bitsAt(byte[] data, long bit) {
    return Words.get(data, (int) (bit >>> 3)) >>> (bit & 7);
  }

  /** Undoes BYTE_STREAM_SPLIT, which leaves plain values. */
  PageBytes interleave(int width, Allowance allowance) throws BadParquetException {
    int count = remaining() / width;
    allowance.forBlock(remaining());
    byte[] plain = new byte[remaining() + SLACK];
    for (int stream = 0; stream < width && count > 0; stream++) {
      int from = take(count);
      for (int i = 0; i < count; i++) {
        plain[i * width + stream] = data[from + i];
      }
    }
    return new PageBytes(plain, 0, count * width);
  }
}
