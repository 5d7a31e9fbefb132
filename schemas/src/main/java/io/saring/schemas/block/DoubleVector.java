package io.saring.schemas.block;

import org.jspecify.annotations.Nullable;

public record DoubleVector(int size, double[] values, boolean @Nullable [] nulls)
    implements Vector {
  @Override
  public DoubleVector take(int[] rows, int count) {
    double[] taken = new double[count];
    for (int i = 0; i < count; i++) {
      taken[i] = values[rows[i]];
    }
    return new DoubleVector(count, taken, Masks.take(nulls, rows, count));
  }
}
