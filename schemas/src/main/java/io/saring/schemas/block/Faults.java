package io.saring.schemas.block;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Why some rows of one vector have no value. The first fault of a row is the one kept. */
public final class Faults {
  private final BitSet rows = new BitSet();
  private final Map<Integer, String> messages = new HashMap<>();

  public void add(int row, String message) {
    rows.set(row);
    messages.putIfAbsent(row, message);
  }

  public int count() {
    return messages.size();
  }

  public boolean has(int row) {
    return rows.get(row);
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  /** The message of a row that {@link #has} a fault. */
  public String message(int row) {
    return requireNonNull(messages.get(row));
  }

  /** The rows with a fault. The set is live: do not change it. */
  public BitSet rows() {
    return rows;
  }
}
