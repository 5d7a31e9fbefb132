package io.saring.schemas.block;

import java.util.Arrays;
import java.util.BitSet;

/** Why some rows of one vector have no value. The first fault of a row is the one kept. */
public final class Faults {
  private final BitSet rows = new BitSet();
  private String[] messages = new String[0];

  public void add(int row, String message) {
    if (rows.get(row)) {
      return;
    }
    if (row >= messages.length) {
      messages = Arrays.copyOf(messages, Math.max(row + 1, 2 * messages.length));
    }
    rows.set(row);
    messages[row] = message;
  }

  public boolean has(int row) {
    return rows.get(row);
  }

  public boolean isEmpty() {
    return rows.isEmpty();
  }

  /** The message of a row that {@link #has} a fault. */
  public String message(int row) {
    return messages[row];
  }

  /** The rows with a fault. The set is live: do not change it. */
  public BitSet rows() {
    return rows;
  }
}
