package io.saring.schemas.expr;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/**
 * Remembers a function of the day, so that the calendar is consulted once per day and not per row.
 */
final class DayCache {
  private static final int SLOTS = 1 << 12;

  private final LongUnaryOperator function;

  /** Pairs of a day and its result. Made on first use: many expressions are only checked. */
  private long[] slots = new long[0];

  DayCache(LongUnaryOperator function) {
    this.function = function;
  }

  long get(long day) {
    if (slots.length == 0) {
      slots = new long[2 * SLOTS];
      Arrays.fill(slots, Long.MIN_VALUE);
    }
    int slot = 2 * (int) (day & (SLOTS - 1));
    if (slots[slot] != day) {
      slots[slot + 1] = function.applyAsLong(day);
      slots[slot] = day;
    }
    return slots[slot + 1];
  }
}
