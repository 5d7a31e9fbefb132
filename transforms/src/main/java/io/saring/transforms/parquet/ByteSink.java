package io.saring.transforms.parquet;

import io.saring.schemas.block.Words;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing array of bytes. Numbers go in lowest byte first. */
final class ByteSink extends OutputStream {
  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;

  private byte[] bytes = new byte[64];
  private int size;

  int size() {
    return size;
  }

  /** The live array, which is replaced as the sink grows. */
  byte[] array() {
    return bytes;
  }

  byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Drops bytes, or takes in those that were written straight into reserved room. */
  void resize(int newSize) {
    size = newSize;
  }

  /** The array, with room for {@code length} more bytes and for a word that overhangs them. */
  byte[] reserve(long length) {
    long needed = size + length + Long.BYTES;
    if (needed > bytes.length) {
      grow(needed);
    }
    return bytes;
  }

  private void grow(long needed) {
    if (needed > MAX_CAPACITY) {
      throw new IllegalStateException("A Parquet file or page in memory cannot exceed 2 GiB.");
    }
    bytes = Arrays.copyOf(bytes, (int) Math.min(Math.max(needed, 2L * bytes.length), MAX_CAPACITY));
  }

  void putByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  void putInt(int value) {
    putLowBytes(value, Integer.BYTES);
  }

  void putLowBytes(long value, int count) {
    Words.set(reserve(count), size, value);
    size += count;
  }

  void put(byte[] source, int from, int length) {
    System.arraycopy(source, from, reserve(length), size, length);
    size += length;
  }

  @Override
  public void write(int value) {
    putByte(value);
  }

  @Override
  public void write(byte[] source, int from, int length) {
    put(source, from, length);
  }

  void putVarint(long unsigned) {
    long rest = unsigned;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      putByte((int) rest | 0x80);
    }
    putByte((int) rest);
  }

  /** Packs the low {@code width} bits of each value, and pads the last byte with zeros. */
  void putBits(long[] values, int from, int to, int width) {
    int length = (int) (((long) (to - from) * width + 7) / Byte.SIZE);
    byte[] target = reserve(length);
    long mask = width == Long.SIZE ? -1 : (1L << width) - 1;
    int at = size;
    long word = 0;
    int used = 0;
    for (int i = from; i < to; i++) {
      long value = values[i] & mask;
      word |= value << used;
      used += width;
      if (used >= Long.SIZE) {
        Words.set(target, at, word);
        at += Long.BYTES;
        used -= Long.SIZE;
        // Two shifts, because one of 64 bits would shift by nothing.
        word = value >>> 1 >>> (width - used - 1);
      }
    }
    Words.set(target, at, word);
    size += length;
  }

  int getInt(int at) {
    return (int) Words.get(bytes, at);
  }

  void setInt(int at, int value) {
    Words.set(bytes, at, (Words.get(bytes, at) & -1L << Integer.SIZE) | (value & 0xFFFFFFFFL));
  }

  /** How many bits an unsigned value needs. */
  static int bitWidth(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }
}
