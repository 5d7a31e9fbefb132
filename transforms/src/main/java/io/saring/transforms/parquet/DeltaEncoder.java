package io.saring.transforms.parquet;

import java.util.Arrays;

/** Writes DELTA_BINARY_PACKED: the differences between neighbours, packed a block at a time. */
final class DeltaEncoder {
  private static final int BLOCK = 128;
  private static final int MINIBLOCKS = 4;
  private static final int MINIBLOCK = BLOCK / MINIBLOCKS;
  private static final int SAMPLED_BLOCKS = 32;

  private final long[] deltas = new long[BLOCK];
  private final ByteSink trial = new ByteSink();

  /** The bits per value that blocks from all over the values take. */
  double estimateBits(long[] values, int count) {
    if (count <= MINIBLOCK) {
      return Double.POSITIVE_INFINITY;
    }
    trial.resize(0);
    int sampled = 0;
    int stride = Math.max(BLOCK, count / SAMPLED_BLOCKS);
    for (int from = 1; from < count; from += stride) {
      int length = Math.min(BLOCK, count - from);
      putBlock(values, from, length, trial);
      sampled += length;
    }
    return (double) trial.size() * Byte.SIZE / sampled;
  }

  void put(long[] values, int from, int to, ByteSink out) {
    out.putVarint(BLOCK);
    out.putVarint(MINIBLOCKS);
    out.putVarint(to - from);
    out.putVarint(zigzag(from < to ? values[from] : 0));
    for (int block = from + 1; block < to; block += BLOCK) {
      putBlock(values, block, Math.min(BLOCK, to - block), out);
    }
  }

  private void putBlock(long[] values, int from, int length, ByteSink out) {
    long min = Long.MAX_VALUE;
    for (int i = 0; i < length; i++) {
      deltas[i] = values[from + i] - values[from + i - 1];
      min = Math.min(min, deltas[i]);
    }
    Arrays.fill(deltas, length, BLOCK, min);
    out.putVarint(zigzag(min));
    int widthsAt = out.size();
    out.putLowBytes(0, MINIBLOCKS);
    for (int start = 0; start < length; start += MINIBLOCK) {
      int width = subtract(min, start);
      out.array()[widthsAt + start / MINIBLOCK] = (byte) width;
      out.putBits(deltas, start, start + MINIBLOCK, width);
    }
  }

  /** Makes a miniblock relative to {@code min}, and returns the bits that it then needs. */
  private int subtract(long min, int start) {
    long bits = 0;
    for (int i = start; i < start + MINIBLOCK; i++) {
      deltas[i] -= min;
      bits |= deltas[i];
    }
    return ByteSink.bitWidth(bits);
  }

  private static long zigzag(long value) {
    return (value << 1) ^ (value >> 63);
  }
}
