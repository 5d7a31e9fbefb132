package io.saring.pipeline.ops.init;

import com.google.common.base.CharMatcher;
import io.saring.schemas.contract.Origin;
import io.saring.schemas.type.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cells of one CSV column, with empty ones and words for "no value" kept apart. */
final class CsvColumn {
  private static final Set<String> NULL_WORDS =
      Set.of(
          "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "Null", "(null)", "None", "nil",
          "\\N", "-", "--", "?");
  private static final CharMatcher SPACE = CharMatcher.is(' ');
  private static final CharMatcher BLANK = CharMatcher.anyOf(" \t");
  private static final CharMatcher CAPITAL = CharMatcher.inRange('A', 'Z');

  final TextEvidence evidence;
  private final String name;
  private final Origin from;
  private final Set<String> nullWords = new LinkedHashSet<>();
  private boolean hasEmpty;
  private boolean hasOnlyLetterPairs = true;

  CsvColumn(String name, Origin from, Parsers parsers) {
    this.name = name;
    this.from = from;
    evidence = new TextEvidence(parsers);
  }

  static boolean isNullWord(String text) {
    return NULL_WORDS.contains(text);
  }

  void add(@Nullable String cell, long line) {
    String text = cell == null ? "" : SPACE.trimFrom(cell);
    if (BLANK.matchesAllOf(text)) {
      hasEmpty = true;
    } else if (isNullWord(text)) {
      nullWords.add(text);
    } else {
      hasOnlyLetterPairs &= text.length() == 2 && CAPITAL.matchesAllOf(text);
      evidence.add(CharMatcher.whitespace().trimFrom(text), line);
    }
  }

  /** The words that can only mean "no value" here, since all else is of one type. */
  Set<String> certainNulls(Habits habits) {
    return isText(guess(habits)) ? Set.of() : nullWords;
  }

  /** Whether a word is a real value here, as NA is among the codes of countries. */
  boolean isValue(String word) {
    return word.equals("NA")
        && nullWords.contains(word)
        && hasOnlyLetterPairs
        && !evidence.isEmpty();
  }

  Draft.Column decide(Habits habits, List<String> nulls) {
    Guess guess = guess(habits);
    List<String> dropped = nullWords.stream().filter(nulls::contains).toList();
    List<String> kept = new ArrayList<>(nullWords);
    kept.removeAll(nulls);
    if (!isText(guess) && !kept.isEmpty()) {
      guess =
          Guess.undecided(
              "this is "
                  + guess.type()
                  + " but for "
                  + DraftText.list(kept)
                  + ", which source.nulls would also take from a column where it is a value.");
    } else if (isText(guess) && guess.comment().isEmpty() && !dropped.isEmpty()) {
      guess =
          Guess.undecided("source.nulls also makes null of " + DraftText.list(dropped) + " here.");
    }
    return new Draft.Column(
        name, from, guess, hasEmpty || !dropped.isEmpty() || evidence.isEmpty(), "");
  }

  private Guess guess(Habits habits) {
    return evidence.isEmpty()
        ? Guess.undecided("the sample has no value here to show the type.")
        : evidence.decideCell(name, habits);
  }

  private static boolean isText(Guess guess) {
    return guess.type().kind() == Kind.STRING;
  }
}
