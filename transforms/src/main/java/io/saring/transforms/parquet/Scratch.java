package io.saring.transforms.parquet;

/** Arrays that are used again for each column chunk. One that grows loses its contents. */
final class Scratch {
  private Scratch() {}

  static int[] atLeast(int[] array, int length) {
    return array.length >= length ? array : new int[withHeadroom(length)];
  }

  static long[] atLeast(long[] array, int length) {
    return array.length >= length ? array : new long[withHeadroom(length)];
  }

  private static int withHeadroom(int length) {
    return Math.max(length, length + length / 8);
  }
}
