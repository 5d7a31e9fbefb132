package io.saring.schemas.block;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Each row is a range of one shared array. A null row's range is valid, and usually empty. */
public record BytesVector(
    int size, byte[] data, int[] starts, int[] ends, boolean @Nullable [] nulls) implements Vector {
  @Override
  public BytesVector take(int[] rows, int count) {
    return new BytesVector(
        count,
        data,
        Masks.take(starts, rows, count),
        Masks.take(ends, rows, count),
        Masks.take(nulls, rows, count));
  }

  public String text(int row) {
    return new String(data, starts[row], ends[row] - starts[row], UTF_8);
  }

  public byte[] bytes(int row) {
    return Arrays.copyOfRange(data, starts[row], ends[row]);
  }
}
