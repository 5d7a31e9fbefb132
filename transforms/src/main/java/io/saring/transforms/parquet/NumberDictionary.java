package io.saring.transforms.parquet;

import java.util.Arrays;

/** A dictionary of numbers, compared by their bits. */
final class NumberDictionary extends ChunkDictionary {
  private static final long MIX = 0x9E3779B97F4A7C15L;

  private long[] values = new long[0];
  private int valueWidth;
  private long[] distinct = new long[0];
  private int size;

  /** An id plus one, or 0 for a free slot. Sized for the worst case, so it never grows. */
  private int[] slots = new int[0];

  private int slotBits;

  /** Tells whether the values, of {@code valueWidth} bits each, suit a dictionary. */
  boolean build(long[] values, int count, int valueWidth) {
    this.values = values;
    this.valueWidth = valueWidth;
    return build(count);
  }

  @Override
  int size() {
    return size;
  }

  @Override
  void putValues(ByteSink out) {
    out.putBits(distinct, 0, size, valueWidth);
  }

  @Override
  void clear(int maxSize) {
    size = 0;
    distinct = Scratch.atLeast(distinct, maxSize);
    slotBits = ByteSink.bitWidth(maxSize) + 1;
    slots = Scratch.atLeast(slots, 1 << slotBits);
    Arrays.fill(slots, 0, 1 << slotBits, 0);
  }

  @Override
  boolean assignIds(int from, int to, int maxSize) {
    int mask = (1 << slotBits) - 1;
    for (int i = from; i < to; i++) {
      long value = values[i];
      int slot = (int) (((value ^ (value >>> 32)) * MIX) >>> (Long.SIZE - slotBits));
      int entry = slots[slot];
      while (entry != 0 && distinct[entry - 1] != value) {
        slot = (slot + 1) & mask;
        entry = slots[slot];
      }
      if (entry == 0) {
        if (size == maxSize) {
          return false;
        }
        distinct[size++] = value;
        entry = slots[slot] = size;
      }
      ids[i] = entry - 1;
    }
    return true;
  }
}
