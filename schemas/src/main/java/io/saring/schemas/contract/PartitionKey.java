package io.saring.schemas.contract;

import io.saring.schemas.expr.Expression;
import io.saring.schemas.type.Kind;
import java.io.Serializable;
import java.util.Set;

/**
 * One level of the curated folders.
 *
 * @param isColumn whether it has a column's name, so that the column lives only in the folder name
 */
public record PartitionKey(String name, Expression value, boolean isColumn)
    implements Serializable {
  private static final Set<Kind> UNSUITED = Set.of(Kind.FLOAT, Kind.DOUBLE, Kind.BYTES, Kind.JSON);

  public PartitionKey {
    if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_ -]{0,63}")) {
      throw new IllegalArgumentException(
          "readers would skip or misread a folder named after \""
              + name
              + "\". Start with a letter, and use at most 64 letters, digits and underscores.");
    }
    if (value.type().isNested() || UNSUITED.contains(value.type().kind())) {
      throw new IllegalArgumentException(
          "a "
              + value.type()
              + " cannot name a folder. Partition by text, a whole number, a date or a boolean.");
    }
  }
}
