package io.saring.transforms.parquet;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.WideVector;
import java.math.BigInteger;

/** Spells wide decimals in two's complement, highest byte first, in 9 to 16 bytes. */
final class WideDecimals {
  private final ByteSink bytes = new ByteSink();
  private int[] starts = new int[0];
  private int[] ends = new int[0];
  private int[] order = new int[0];

  /** The first {@code count} of the rows. The result is valid until the next call. */
  BytesVector convert(WideVector decimals, int[] rows, int count, int length) {
    starts = Scratch.atLeast(starts, count);
    ends = Scratch.atLeast(ends, count);
    order = Scratch.atLeast(order, count);
    bytes.resize(0);
    for (int i = 0; i < count; i++) {
      order[i] = i;
      starts[i] = bytes.size();
      put(decimals.values()[rows[i]], length - Long.BYTES);
      ends[i] = bytes.size();
    }
    return new BytesVector(count, bytes.array(), starts, ends, null);
  }

  /** The rows of the last result, in order. */
  int[] rows() {
    return order;
  }

  private void put(BigInteger value, int highBytes) {
    long low = value.longValue();
    // Shifting allocates, and most values are small enough to do without.
    long high = value.bitLength() < Long.SIZE ? low >> 63 : value.shiftRight(Long.SIZE).longValue();
    bytes.putLowBytes(Long.reverseBytes(high) >>> (Long.SIZE - Byte.SIZE * highBytes), highBytes);
    bytes.putLowBytes(Long.reverseBytes(low), Long.BYTES);
  }
}
