package io.saring.schemas.block;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each member has a row for every row of the struct, also where the struct is null. */
public record StructVector(int size, List<Vector> members, boolean @Nullable [] nulls)
    implements Vector {
  @Override
  public StructVector take(int[] rows, int count) {
    return new StructVector(
        count,
        members.stream().map(member -> member.take(rows, count)).toList(),
        Masks.take(nulls, rows, count));
  }
}
