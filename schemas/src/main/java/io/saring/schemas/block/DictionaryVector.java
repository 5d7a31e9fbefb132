package io.saring.schemas.block;

import org.jspecify.annotations.Nullable;

/**
 * Rows that point at shared values, so that work is done once per distinct value. Null is a value
 * like any other. The values have no dictionary at their top; they may repeat, or be unused.
 */
public record DictionaryVector(int size, int[] ids, Vector values) implements Vector {
  /** The first row of {@code value}, on every row. */
  public static DictionaryVector repeat(Vector value, int size) {
    return new DictionaryVector(size, new int[size], value.flat());
  }

  /** Gathers the flags on each call: ask once per vector, never per row. */
  @Override
  public boolean @Nullable [] nulls() {
    return Masks.take(values.nulls(), ids, size);
  }

  @Override
  public boolean isNull(int row) {
    return values.isNull(ids[row]);
  }

  @Override
  public DictionaryVector take(int[] rows, int count) {
    return new DictionaryVector(count, Masks.take(ids, rows, count), values);
  }

  @Override
  public Vector flat() {
    return values.take(ids, size);
  }
}
