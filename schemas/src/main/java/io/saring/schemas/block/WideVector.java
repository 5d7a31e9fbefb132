package io.saring.schemas.block;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Unscaled decimals too wide for a long. */
public record WideVector(int size, BigInteger[] values, boolean @Nullable [] nulls)
    implements Vector {
  @Override
  public WideVector take(int[] rows, int count) {
    BigInteger[] taken = new BigInteger[count];
    Arrays.setAll(taken, i -> values[rows[i]]);
    return new WideVector(count, taken, Masks.take(nulls, rows, count));
  }
}
