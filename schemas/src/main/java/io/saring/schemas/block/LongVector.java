package io.saring.schemas.block;

import org.jspecify.annotations.Nullable;

public record LongVector(int size, long[] values, boolean @Nullable [] nulls) implements Vector {
  @Override
  public LongVector take(int[] rows, int count) {
    long[] taken = new long[count];
    for (int i = 0; i < count; i++) {
      taken[i] = values[rows[i]];
    }
    return new LongVector(count, taken, Masks.take(nulls, rows, count));
  }
}
