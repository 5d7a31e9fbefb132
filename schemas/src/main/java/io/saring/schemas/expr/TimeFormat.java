package io.saring.schemas.expr;

import io.saring.schemas.text.Unfit;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.util.Locale;

/** The functions strftime and strptime, with English names whatever the machine's locale. */
final class TimeFormat {
  private static final String NUMERIC = "YymdHIMSjfgnuGV";

  private final Arguments arguments;
  private final boolean parsing;
  private final DateTimeFormatterBuilder builder =
      new DateTimeFormatterBuilder().parseCaseInsensitive();
  private final DateTimeFormatter formatter;
  private boolean hasOffset;

  private TimeFormat(Arguments arguments, int index, boolean parsing) {
    this.arguments = arguments;
    this.parsing = parsing;
    append(arguments.constantText(index, "format"));
    formatter = builder.toFormatter(Locale.US);
  }

  static Node bind(Arguments arguments) {
    arguments.requireCount(2, 2);
    if (arguments.name().equals("strptime")) {
      TimeFormat format = new TimeFormat(arguments, 1, true);
      return arguments
          .allAs(Type.STRING)
          .returning(
              format.hasOffset ? Type.TIMESTAMPTZ : Type.TIMESTAMP,
              call -> call.longs(row -> format.parse(call.text(0, row))));
    }
    int index = CommonType.hasDate(arguments.type(1)) ? 1 : 0;
    Node value = DateFunctions.timestamp(arguments, index);
    ZoneId zone =
        value.type().kind() == Kind.TIMESTAMPTZ ? Clocks.require(arguments.zone()) : ZoneOffset.UTC;
    DateTimeFormatter formatter = new TimeFormat(arguments, 1 - index, false).formatter;
    return arguments
        .with(value)
        .returning(
            Type.STRING,
            call ->
                call.values(
                    row -> formatter.format(Clocks.zoned(value.type(), call.whole(0, row), zone))));
  }

  private void append(String pattern) {
    boolean afterNumber = false;
    for (int at = 0; at < pattern.length(); at++) {
      if (pattern.charAt(at) != '%') {
        builder.appendLiteral(pattern.charAt(at));
        afterNumber = false;
        continue;
      }
      boolean unpadded = pattern.startsWith("-", at + 1);
      at += unpadded ? 2 : 1;
      char code = at < pattern.length() ? pattern.charAt(at) : ' ';
      boolean beforeNumber =
          at + 2 < pattern.length()
              && pattern.charAt(at + 1) == '%'
              && NUMERIC.indexOf(pattern.charAt(at + 2)) >= 0;
      // Numbers that touch can be told apart only by their widths.
      append(code, parsing ? afterNumber || beforeNumber : !unpadded);
      afterNumber = NUMERIC.indexOf(code) >= 0;
    }
  }

  private void append(char code, boolean padded) {
    switch (code) {
      case 'Y' ->
          builder.appendValue(
              ChronoField.YEAR,
              4,
              parsing ? 4 : 10,
              parsing ? SignStyle.NOT_NEGATIVE : SignStyle.NORMAL);
      case 'y' -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, 1969);
      case 'm' -> number(ChronoField.MONTH_OF_YEAR, 2, padded);
      case 'd' -> number(ChronoField.DAY_OF_MONTH, 2, padded);
      case 'j' -> number(ChronoField.DAY_OF_YEAR, 3, padded);
      case 'H' -> number(ChronoField.HOUR_OF_DAY, 2, padded);
      case 'I' -> number(ChronoField.CLOCK_HOUR_OF_AMPM, 2, padded);
      case 'M' -> number(ChronoField.MINUTE_OF_HOUR, 2, padded);
      case 'S' -> number(ChronoField.SECOND_OF_MINUTE, 2, padded);
      case 'g' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, padded ? 3 : 1, 3, false);
      case 'f' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, padded ? 6 : 1, 6, false);
      case 'b' -> builder.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.SHORT);
      case 'B' -> builder.appendText(ChronoField.MONTH_OF_YEAR, TextStyle.FULL);
      case 'a' -> builder.appendText(ChronoField.DAY_OF_WEEK, TextStyle.SHORT);
      case 'A' -> builder.appendText(ChronoField.DAY_OF_WEEK, TextStyle.FULL);
      case 'p' -> builder.appendText(ChronoField.AMPM_OF_DAY, TextStyle.SHORT);
      case 'x' -> append("%Y-%m-%d");
      case 'X', 'T' -> append("%H:%M:%S");
      case 'c' -> append("%x %X");
      case '%' -> builder.appendLiteral('%');
      case 'z' -> {
        hasOffset = true;
        // Read leniently, +HH also takes minutes, with or without a colon.
        builder
            .parseLenient()
            .appendOffset(parsing ? "+HH" : "+HH:mm", parsing ? "Z" : "+00")
            .parseStrict();
      }
      default -> appendOutputOnly(code);
    }
  }

  private void appendOutputOnly(char code) {
    switch (parsing ? ' ' : code) {
      case 'n' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 9, 9, false);
      case 'u' -> number(ChronoField.DAY_OF_WEEK, 1, true);
      case 'V' -> number(IsoFields.WEEK_OF_WEEK_BASED_YEAR, 2, true);
      case 'G' -> builder.appendValue(IsoFields.WEEK_BASED_YEAR, 4, 10, SignStyle.NORMAL);
      default ->
          throw arguments.error(
              "does not know "
                  + ValueText.quote("%" + code)
                  + " in its format. Use codes such as '%Y-%m-%d %H:%M:%S'.");
    }
  }

  private void number(TemporalField field, int width, boolean padded) {
    builder.appendValue(field, padded ? width : 1, width, SignStyle.NOT_NEGATIVE);
  }

  /** Parts that the format lacks are those of 1900-01-01 00:00:00. */
  private long parse(String written) throws Unfit {
    String text = written.strip();
    ParsePosition position = new ParsePosition(0);
    try {
      TemporalAccessor parts = formatter.parseUnresolved(text, position);
      if (parts == null || position.getIndex() < text.length()) {
        throw new Unfit("does not match its format");
      }
      int year = get(parts, ChronoField.YEAR, 1900);
      LocalDate date =
          parts.isSupported(ChronoField.DAY_OF_YEAR)
              ? LocalDate.ofYearDay(year, get(parts, ChronoField.DAY_OF_YEAR, 1))
              : LocalDate.of(
                  year,
                  get(parts, ChronoField.MONTH_OF_YEAR, 1),
                  get(parts, ChronoField.DAY_OF_MONTH, 1));
      int clockHour = get(parts, ChronoField.CLOCK_HOUR_OF_AMPM, 0);
      int hour =
          parts.isSupported(ChronoField.AMPM_OF_DAY)
              ? clockHour % 12 + 12 * get(parts, ChronoField.AMPM_OF_DAY, 0)
              : clockHour;
      LocalTime time =
          LocalTime.of(
              get(parts, ChronoField.HOUR_OF_DAY, hour),
              get(parts, ChronoField.MINUTE_OF_HOUR, 0),
              get(parts, ChronoField.SECOND_OF_MINUTE, 0),
              get(parts, ChronoField.NANO_OF_SECOND, 0));
      ZoneOffset offset = ZoneOffset.ofTotalSeconds(get(parts, ChronoField.OFFSET_SECONDS, 0));
      return Clocks.inRange(
          Type.TIMESTAMP, Clocks.stored(Type.TIMESTAMP, ZonedDateTime.of(date, time, offset)));
    } catch (DateTimeException e) {
      throw new Unfit("is not a real date or time");
    }
  }

  private static int get(TemporalAccessor parts, ChronoField field, int absent) {
    return parts.isSupported(field) ? field.checkValidIntValue(parts.getLong(field)) : absent;
  }
}
