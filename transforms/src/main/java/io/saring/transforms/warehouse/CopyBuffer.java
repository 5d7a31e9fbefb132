package io.saring.transforms.warehouse;

import io.saring.schemas.block.Words;
import java.util.Arrays;

/** A growing array of bytes. Numbers go in highest byte first, as PostgreSQL wants them. */
final class CopyBuffer {
  private byte[] bytes = new byte[1 << 17];
  private int size;

  int size() {
    return size;
  }

  /** The live array, which is replaced as the buffer grows. */
  byte[] array() {
    return bytes;
  }

  void clear() {
    size = 0;
  }

  void putByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  void putShort(int value) {
    reserve(Short.BYTES);
    bytes[size] = (byte) (value >> 8);
    bytes[size + 1] = (byte) value;
    size += Short.BYTES;
  }

  void putInt(int value) {
    putShort(value >> Short.SIZE);
    putShort(value);
  }

  void putLong(long value) {
    reserve(Long.BYTES);
    Words.set(bytes, size, Long.reverseBytes(value));
    size += Long.BYTES;
  }

  void put(byte[] source, int from, int length) {
    reserve(length);
    System.arraycopy(source, from, bytes, size, length);
    size += length;
  }

  private void reserve(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * bytes.length));
    }
  }
}
