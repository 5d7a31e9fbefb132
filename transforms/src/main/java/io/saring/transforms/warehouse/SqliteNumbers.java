package io.saring.transforms.warehouse;

import java.math.BigDecimal;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Moves exact numbers into and out of SQLite's integers, doubles and text. */
final class SqliteNumbers {
  private static final double REAL_LIMIT = Math.pow(10, SqliteValues.REAL_DIGITS);
  private static final int MAX_SCALE = 400;

  /** One of a function's ways to return a result, which the driver shows only to the function. */
  interface Outlet<T> {
    void give(T result) throws SQLException;
  }

  private SqliteNumbers() {}

  /** The decimal of up to 15 digits that the double stands for, or null if there is none. */
  static @Nullable BigDecimal decimalOf(double value) {
    double unit = 1;
    for (int scale = 0; scale <= SqliteValues.REAL_DIGITS; scale++, unit *= 10) {
      double unscaled = Math.rint(value * unit);
      if (Math.abs(unscaled) < REAL_LIMIT && unscaled / unit == value) {
        return BigDecimal.valueOf((long) unscaled, scale);
      }
    }
    return null;
  }

  /** Null for text that is no number, or has an exponent that would take all memory to add. */
  static @Nullable BigDecimal parse(String text) {
    try {
      BigDecimal number = new BigDecimal(text.strip());
      return Math.abs((long) number.scale()) <= MAX_SCALE ? number : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Gives a number where that is exact, so that it compares as one, and otherwise text. */
  static void give(
      BigDecimal number,
      boolean preferInteger,
      Outlet<Long> integer,
      Outlet<Double> real,
      Outlet<String> text)
      throws SQLException {
    boolean fitsLong =
        number.stripTrailingZeros().scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE;
    BigDecimal throughReal = decimalOf(number.doubleValue());
    boolean fitsReal = throughReal != null && throughReal.compareTo(number) == 0;
    if (fitsLong && (preferInteger || !fitsReal)) {
      integer.give(number.longValueExact());
    } else if (fitsReal) {
      real.give(number.doubleValue());
    } else {
      text.give(number.toPlainString());
    }
  }
}
