package io.saring.schemas.expr;

import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.Faults;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Rows that failed in one way. Messages are made last, because a CASE may yet excuse the rows. */
record Failure(BitSet rows, IntFunction<String> message) {
  Failure where(IntPredicate matters) {
    BitSet kept = new BitSet();
    rows.stream().filter(matters).forEach(kept::set);
    return new Failure(kept, message);
  }

  /** From a failure of a dictionary's values, that of the rows which point at them. */
  Failure through(DictionaryVector dictionary) {
    int[] ids = dictionary.ids();
    BitSet pointing = new BitSet();
    for (int row = 0; row < dictionary.size(); row++) {
      if (rows.get(ids[row])) {
        pointing.set(row);
      }
    }
    Map<Integer, String> messages = new HashMap<>();
    return new Failure(pointing, row -> messages.computeIfAbsent(ids[row], message::apply));
  }

  void report(Faults faults) {
    rows.stream()
        .filter(row -> !faults.has(row))
        .forEach(row -> faults.add(row, message.apply(row)));
  }
}
