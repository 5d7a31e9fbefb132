package io.saring.transforms.parquet;

import io.saring.schemas.block.Words;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;

/** The unread part of a page. */
final class PageBytes {
  static final PageBytes NONE = new PageBytes(new byte[0], 0, 0);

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
  int take(int length) throws BadParquetException {
    if (length < 0 || length > end - at) {
      throw BadParquetException.shortPage();
    }
    at += length;
    return at - length;
  }

  PageBytes slice(int length) throws BadParquetException {
    int start = take(length);
    return new PageBytes(data, start, at);
  }

  /** Passes over a part that starts with its length in four bytes, and returns it. */
  PageBytes sized() throws BadParquetException {
    return slice((int) Words.prefix(data, take(Integer.BYTES), Integer.BYTES));
  }

  PageBytes copy() {
    return new PageBytes(data, at, end);
  }

  /** The same bytes for the library, with a position of their own. */
  ByteBufferInputStream stream() {
    return ByteBufferInputStream.wrap(ByteBuffer.wrap(data, at, remaining()));
  }
}
