package io.saring.schemas.text;

import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.time.DateTimeException;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code java.time} patterns, read strictly and without regard to letter case. */
public final class TimePatterns {
  private TimePatterns() {}

  /**
   * Compiles a pattern.
   *
   * @throws IllegalArgumentException if it is no pattern
   */
  public static DateTimeFormatter compile(String pattern, @Nullable Locale locale) {
    try {
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(pattern)
          // Read strictly, yyyy gives no date until it has an era.
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(locale == null ? Locale.ENGLISH : locale)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "\""
              + pattern
              + "\" is not a java.time pattern such as dd/MM/yyyy HH:mm ("
              + e.getMessage()
              + ").",
          e);
    }
  }

  /** Refuses a pattern, such as {@code YYYY-MM-DD}, that cannot read back a value that it wrote. */
  public static void requireComplete(String pattern, DateTimeFormatter formatter, Type type) {
    ZonedDateTime sample = ZonedDateTime.of(2026, 11, 23, 17, 45, 0, 0, ZoneId.of("Asia/Jakarta"));
    boolean complete;
    try {
      TemporalAccessor read = formatter.parse(formatter.format(sample));
      LocalTime time = read.query(TemporalQueries.localTime());
      boolean partOfATime =
          time == null
              && Stream.of(ChronoField.values())
                  .anyMatch(field -> field.isTimeBased() && read.isSupported(field));
      complete =
          !partOfATime
              && (type.kind() == Kind.TIME
                  ? time != null
                  : sample.toLocalDate().equals(read.query(TemporalQueries.localDate())));
    } catch (DateTimeException e) {
      complete = false;
    }
    if (!complete) {
      throw new IllegalArgumentException(
          "\""
              + pattern
              + "\" does not give a whole "
              + type
              + ". Letter case matters: yyyy is the year, MM the month, dd the day, HH the hour, mm the minute and ss the second.");
    }
  }
}
