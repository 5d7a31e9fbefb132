package io.saring.transforms.format.avro;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** The bytes of some blocks, end to end, with the slack that a {@link Cursor} needs after them. */
final class BlockBuffer {
  /** The limit on one block of a container, both as stored and decompressed. */
  static final int BLOCK_BYTES = 64 << 20;

  private static final int STEP = 1 << 16;
  private static final int LARGEST_GROWTH = 16 << 20;

  /** A block is beyond the limit, which need not mean damage. */
  static final class TooLarge extends IOException {}

  byte[] bytes = new byte[Cursor.SLACK];
  int size;

  /** Makes room for so many more bytes of a block. */
  void reserve(long more) throws TooLarge {
    if (more < 0 || more > BLOCK_BYTES) {
      throw new TooLarge();
    }
    int needed = size + (int) more + Cursor.SLACK;
    if (needed > bytes.length) {
      bytes =
          Arrays.copyOf(
              bytes, Math.max(needed, bytes.length + Math.min(bytes.length, LARGEST_GROWTH)));
    }
  }

  void append(InputStream in, long length) throws IOException {
    reserve(length);
    if (in.readNBytes(bytes, size, (int) length) < length) {
      throw new EOFException();
    }
    size += (int) length;
  }

  /** Appends one block of unknown length. */
  void appendAll(InputStream in) throws IOException {
    int start = size;
    for (int read = STEP; read == STEP; ) {
      reserve(STEP);
      read = in.readNBytes(bytes, size, STEP);
      size += read;
      if (size - start > BLOCK_BYTES) {
        throw new TooLarge();
      }
    }
  }
}
