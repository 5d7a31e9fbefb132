package io.saring.pipeline.ops.init;

import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What the texts of one column say about its type. Its size does not grow with their number. */
final class TextEvidence {
  private static final int FEW = 6;
  private static final int LONGEST_WORD = 8;
  private static final List<String> BOOLEAN_WORDS =
      List.of("ya/tidak", "benar/salah", "y/n", "t/f", "y/t", "ja/nein", "oui/non", "on/off");
  private static final Pattern NAMES_A_DATE = Pattern.compile("(^|_)(date|day|tanggal|tgl)(_|$)");

  final NumberEvidence numbers;
  final TimeEvidence times;
  private final Parsers parsers;

  /** The distinct values in lower case, for as long as they are few and short. */
  private final Set<String> words = new HashSet<>();

  private boolean hasFewWords = true;
  private long values;

  TextEvidence(Parsers parsers) {
    this.parsers = parsers;
    numbers = new NumberEvidence(parsers);
    times = new TimeEvidence(parsers);
  }

  void add(String text, long line) {
    values++;
    numbers.add(text, line);
    times.add(text, line);
    if (hasFewWords) {
      hasFewWords = words.size() < FEW && text.length() <= LONGEST_WORD;
      words.add(hasFewWords ? text.toLowerCase(Locale.ROOT) : "");
    }
  }

  boolean isEmpty() {
    return values == 0;
  }

  /** For CSV, where everything is text. */
  Guess decideCell(String column, Habits habits) {
    Optional<Guess> time = times.decide(habits);
    if (numbers.isNumeric()) {
      // 20260115 is both, and only its name tells which.
      return time.filter(guess -> NAMES_A_DATE.matcher(ColumnNames.words(column)).find())
          .orElseGet(() -> numbers.decide(column, habits));
    }
    return time.or(this::truth)
        .or(numbers::nearMiss)
        .or(times::nearMiss)
        .orElse(Guess.of(Type.STRING));
  }

  /** For a JSON string. Its writer could have used a number or a boolean, and did not. */
  Guess decideString(String column) {
    if (numbers.isNumeric()) {
      Guess number = numbers.decide(column, Habits.OF_JSON);
      return NumberEvidence.isMoney(column) && number.type().kind() == Kind.DECIMAL
          ? number
          : Guess.of(Type.STRING);
    }
    return times.decide(Habits.OF_JSON).or(times::nearMiss).orElse(Guess.of(Type.STRING));
  }

  private Optional<Guess> truth() {
    if (!hasFewWords) {
      return Optional.empty();
    }
    if (words.stream().allMatch(parsers.of(Type.BOOLEAN, null))) {
      return Optional.of(Guess.of(Type.BOOLEAN));
    }
    // One word alone, such as F, may well be a code.
    return BOOLEAN_WORDS.stream()
        .filter(pair -> words.equals(Set.of(pair.split("/", -1))))
        .findFirst()
        .map(pair -> new Guess(Type.BOOLEAN, List.of(pair), ""));
  }
}
