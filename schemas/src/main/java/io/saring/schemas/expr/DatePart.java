package io.saring.schemas.expr;

import com.google.common.base.Ascii;
import io.saring.schemas.type.Type;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parts of a date or time that functions and intervals name. */
enum DatePart {
  YEAR(12, 0),
  QUARTER(3, 0),
  MONTH(1, 0),
  WEEK(0, 0),
  DAY(0, 0),
  HOUR(0, 3_600_000_000L),
  MINUTE(0, 60_000_000),
  SECOND(0, 1_000_000),
  MILLISECOND(0, 1_000),
  MICROSECOND(0, 1),
  DAYOFWEEK(0, 0),
  ISODOW(0, 0),
  DAYOFYEAR(0, 0),
  ISOYEAR(0, 0),
  EPOCH(0, 0);

  /** The length of a part that is whole months, or else 0. */
  final int months;

  /** The length of a part that is shorter than a day, or else 0. */
  final long micros;

  DatePart(int months, long micros) {
    this.months = months;
    this.micros = micros;
  }

  static @Nullable DatePart find(String name) {
    String word =
        switch (Ascii.toLowerCase(name)) {
          case "dow" -> "dayofweek";
          case "doy" -> "dayofyear";
          case "min", "mins" -> "minute";
          case "sec", "secs" -> "second";
          case "ms" -> "millisecond";
          default -> name;
        };
    for (DatePart part : values()) {
      if (word.equalsIgnoreCase(part.name()) || word.equalsIgnoreCase(part.name() + "s")) {
        return part;
      }
    }
    return null;
  }

  /** The named part; if it must be a unit, one that has a length. */
  static DatePart of(String name, boolean unit) {
    DatePart part = find(name);
    if (part == null || (unit && !part.isUnit())) {
      throw Binder.unknown(
          unit ? "unit of time" : "date part",
          name,
          Stream.of(values())
              .filter(other -> !unit || other.isUnit())
              .map(other -> Ascii.toLowerCase(other.name()))
              .toList());
    }
    return part;
  }

  private boolean isUnit() {
    return months > 0 || micros > 0 || this == WEEK || this == DAY;
  }

  /** The length of a part that is shorter than a day, in the type's units. */
  long length(Type type) {
    return micros * (type.unitsPerSecond() / Clocks.MICROS_PER_SECOND);
  }

  /** The value of a calendar part. */
  long ofDay(long day) {
    LocalDate date = LocalDate.ofEpochDay(day);
    return switch (this) {
      case YEAR -> date.getYear();
      case QUARTER -> date.get(IsoFields.QUARTER_OF_YEAR);
      case MONTH -> date.getMonthValue();
      case WEEK -> date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
      case DAYOFWEEK -> date.getDayOfWeek().getValue() % 7;
      case ISODOW -> date.getDayOfWeek().getValue();
      case DAYOFYEAR -> date.getDayOfYear();
      case ISOYEAR -> date.get(IsoFields.WEEK_BASED_YEAR);
      default -> date.getDayOfMonth();
    };
  }

  /** The day on which this unit began. */
  long firstDay(long day) {
    if (months == 0) {
      return this == WEEK ? day - ISODOW.ofDay(day) + 1 : day;
    }
    LocalDate date = LocalDate.ofEpochDay(day);
    return date.withDayOfMonth(1).minusMonths((date.getMonthValue() - 1) % months).toEpochDay();
  }

  /** Numbers the days, or for a unit of months those units, without gaps. */
  long serial(long day) {
    return months == 0
        ? day
        : Math.floorDiv(LocalDate.ofEpochDay(day).getLong(ChronoField.PROLEPTIC_MONTH), months);
  }
}
