package io.saring.pipeline.ops.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.saring.schemas.block.Words;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Gathers bytes of text until they are written. */
final class TextBuffer {
  /** So many bytes can be copied faster as whole words, overhang and all. */
  static final int SHORT = 4 * Long.BYTES;

  private static final int WRITE_BYTES = 1 << 18;

  private byte[] bytes = new byte[1 << 10];
  private int size;

  int size() {
    return size;
  }

  /** The live array, which is replaced as the buffer grows. */
  byte[] array() {
    return bytes;
  }

  void put(char ascii) {
    reserve(1);
    bytes[size++] = (byte) ascii;
  }

  void put(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    put(encoded, 0, encoded.length);
  }

  void put(byte[] source, int from, int to) {
    int length = to - from;
    reserve(length);
    if (length <= SHORT && from + SHORT <= source.length) {
      for (int i = 0; i < SHORT; i += Long.BYTES) {
        Words.set(bytes, size + i, Words.get(source, from + i));
      }
    } else {
      System.arraycopy(source, from, bytes, size, length);
    }
    size += length;
  }

  void putLong(long value) {
    reserve(0);
    size = NumberOutput.outputLong(value, bytes, size);
  }

  /** A number that is not negative, with zeros in front up to the width. */
  void putDigits(long value, int width) {
    reserve(width);
    long rest = value;
    for (int at = size + width - 1; at >= size; at--, rest /= 10) {
      bytes[at] = (byte) ('0' + rest % 10);
    }
    size += width;
  }

  void dropTrailingZeros() {
    while (bytes[size - 1] == '0') {
      size--;
    }
  }

  void drainTo(OutputStream out) throws IOException {
    // The JDK copies each write to native memory of that size first.
    for (int at = 0; at < size; at += WRITE_BYTES) {
      out.write(bytes, at, Math.min(WRITE_BYTES, size - at));
    }
    size = 0;
  }

  private void reserve(int length) {
    if (size + length + SHORT > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + length + SHORT, 2 * bytes.length));
    }
  }
}
