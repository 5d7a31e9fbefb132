package io.saring.transforms.parquet;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.Words;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;

/**
 * Byte strings, as Parquet writes and orders them.
 *
 * @param decimals whether they are two's complement numbers of one length, rather than text
 */
record Binaries(BytesVector vector, boolean decimals) {
  static final Binaries NONE =
      new Binaries(new BytesVector(0, new byte[0], new int[0], new int[0], null), false);

  int length(int row) {
    return vector.ends()[row] - vector.starts()[row];
  }

  void putPlain(int row, ByteSink out) {
    int length = length(row);
    if (!decimals) {
      out.putInt(length);
    }
    out.put(vector.data(), vector.starts()[row], length);
  }

  /** Records the least and the greatest of {@code rows[from..to)}. */
  void addBounds(int[] rows, int from, int to, Statistics<?> statistics) {
    int min = rows[from];
    int max = min;
    long minKey = key(min);
    long maxKey = minKey;
    for (int i = from + 1; i < to; i++) {
      int row = rows[i];
      long key = key(row);
      if (key > maxKey || (key == maxKey && compareTied(row, max) > 0)) {
        max = row;
        maxKey = key;
      } else if (key < minKey || (key == minKey && compareTied(row, min) < 0)) {
        min = row;
        minKey = key;
      }
    }
    // Copies, so that an open file does not keep the block alive.
    statistics.updateStats(Binary.fromConstantByteArray(vector.bytes(min)));
    statistics.updateStats(Binary.fromConstantByteArray(vector.bytes(max)));
  }

  /** The first eight bytes, as a number that settles most comparisons. */
  private long key(int row) {
    long head = Words.prefix(vector.data(), vector.starts()[row], Math.min(length(row), 8));
    return Long.reverseBytes(head) ^ (decimals ? 0 : Long.MIN_VALUE);
  }

  /** Decimals with equal keys have one sign, so unsigned order serves them too. */
  private int compareTied(int left, int right) {
    byte[] data = vector.data();
    int[] starts = vector.starts();
    int[] ends = vector.ends();
    return Arrays.compareUnsigned(data, starts[left], ends[left], data, starts[right], ends[right]);
  }
}
