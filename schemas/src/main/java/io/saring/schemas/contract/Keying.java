package io.saring.schemas.contract;

import java.io.Serializable;
import java.util.List;

/**
 * How rows replace each other.
 *
 * @param key the positions of the columns that identify a row; none if rows only add up
 * @param orderBy the positions of the columns whose greatest value wins
 * @param snapshot whether each delivery is the whole table
 */
public record Keying(List<Integer> key, List<Integer> orderBy, boolean snapshot)
    implements Serializable {
  public static final Keying NONE = new Keying(List.of(), List.of(), false);

  public Keying {
    key = List.copyOf(key);
    orderBy = List.copyOf(orderBy);
  }

  public boolean hasKey() {
    return !key.isEmpty();
  }
}
