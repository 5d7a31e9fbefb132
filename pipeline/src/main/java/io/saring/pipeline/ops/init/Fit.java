package io.saring.pipeline.ops.init;

import io.saring.schemas.text.ValueText;
import java.util.Optional;
import java.util.function.Predicate;

/** How well one way of reading suits a column's values. */
final class Fit {
  private static final int PATIENCE = 10;

  private final Predicate<String> reads;
  private long values;
  private long misses;
  private String firstMiss = "";

  Fit(Predicate<String> reads) {
    this.reads = reads;
  }

  /** Tries a value, unless too many have failed for this reading to matter. */
  boolean add(String text, long line) {
    if (misses > PATIENCE && !isClose()) {
      return false;
    }
    values++;
    if (reads.test(text)) {
      return true;
    }
    if (misses++ == 0) {
      firstMiss = ValueText.quote(text) + " on line " + line;
    }
    return false;
  }

  boolean isPerfect() {
    return values > 0 && misses == 0;
  }

  /** The doubt to raise if only a few values stand in the way. */
  Optional<Guess> nearMiss(String kind) {
    return misses > 0 && isClose()
        ? Optional.of(
            Guess.undecided(
                "all values are "
                    + kind
                    + " but "
                    + misses
                    + ", such as "
                    + firstMiss
                    + ". A stricter type would quarantine those rows."))
        : Optional.empty();
  }

  private boolean isClose() {
    return 4 * misses <= values;
  }
}
