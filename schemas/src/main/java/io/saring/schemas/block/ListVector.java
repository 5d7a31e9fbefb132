package io.saring.schemas.block;

import org.jspecify.annotations.Nullable;

/** Each row is a range of {@code elements}. A map's elements are key and value structs. */
public record ListVector(
    int size, Vector elements, int[] starts, int[] ends, boolean @Nullable [] nulls)
    implements Vector {
  @Override
  public ListVector take(int[] rows, int count) {
    return new ListVector(
        count,
        elements,
        Masks.take(starts, rows, count),
        Masks.take(ends, rows, count),
        Masks.take(nulls, rows, count));
  }
}
