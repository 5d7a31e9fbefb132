package io.saring.pipeline.ops.init;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How a whole file writes numbers and dates, as far as its unmistakable columns show.
 *
 * @param locale the {@code source.locale} that it needs, if any
 * @param markIsKnown whether the columns agree on the decimal mark
 * @param dayFirst null unless the columns agree on the order of day and month
 */
record Habits(@Nullable Locale locale, boolean markIsKnown, @Nullable Boolean dayFirst) {
  /** A string in JSON is written by a program, whose point is a decimal point. */
  static final Habits OF_JSON = new Habits(null, true, null);

  static Habits of(List<TextEvidence> columns) {
    long points = count(columns, column -> column.numbers.needs(false));
    long commas = count(columns, column -> column.numbers.needs(true));
    Optional<Locale> language =
        columns.stream().flatMap(column -> column.times.language().stream()).findFirst();
    boolean comma = commas > points || (language.isPresent() && points == 0);
    boolean markIsKnown = comma ? points == 0 : points > 0 && commas == 0;
    boolean grouped =
        count(
                columns,
                column ->
                    column.numbers.isGrouped(false)
                        && (markIsKnown || !column.numbers.isAmbiguous()))
            > 0;
    boolean days = count(columns, column -> column.times.needs(true)) > 0;
    boolean months = count(columns, column -> column.times.needs(false)) > 0;
    return new Habits(
        comma ? language.orElse(NumberStyle.COMMA) : grouped ? NumberStyle.POINT : null,
        markIsKnown,
        days == months ? null : days);
  }

  boolean decimalComma() {
    return locale != null && !locale.equals(NumberStyle.POINT);
  }

  private static long count(List<TextEvidence> columns, Predicate<TextEvidence> test) {
    return columns.stream().filter(test).count();
  }
}
