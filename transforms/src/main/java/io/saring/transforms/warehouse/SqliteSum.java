package io.saring.transforms.warehouse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.SQLException;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/**
 * Stands in for SQLite's {@code sum} or {@code avg}, which add decimals as doubles and take NaN for
 * zero. The driver makes a shallow copy for each group, so every field is a plain value.
 */
final class SqliteSum extends Function.Window {
  private final boolean realsMayBeDecimals;
  private final boolean average;
  private BigDecimal total = BigDecimal.ZERO;
  private long count;
  private long fractional;
  private long floating;
  private long aboveAll;
  private long belowAll;

  SqliteSum(boolean realsMayBeDecimals, boolean average) {
    this.realsMayBeDecimals = realsMayBeDecimals;
    this.average = average;
  }

  @Override
  protected void xStep() throws SQLException {
    take(1);
  }

  @Override
  protected void xInverse() throws SQLException {
    take(-1);
  }

  private void take(int sign) throws SQLException {
    int kind = value_type(0);
    if (kind == Codes.SQLITE_NULL) {
      return;
    }
    count += sign;
    BigDecimal value =
        switch (kind) {
          case Codes.SQLITE_INTEGER -> BigDecimal.valueOf(value_long(0));
          case Codes.SQLITE_FLOAT -> ofReal(value_double(0), sign);
          default -> ofText(value_text(0), sign);
        };
    total = sign > 0 ? total.add(value) : total.subtract(value);
  }

  private BigDecimal ofText(String text, int sign) throws SQLException {
    BigDecimal number = SqliteNumbers.parse(text);
    if (number == null) {
      return ofReal(text.equals(SqliteValues.NAN) ? Double.NaN : value_double(0), sign);
    }
    fractional += number.scale() > 0 ? sign : 0;
    return number;
  }

  private BigDecimal ofReal(double value, int sign) {
    fractional += sign;
    BigDecimal decimal = realsMayBeDecimals ? SqliteNumbers.decimalOf(value) : null;
    if (decimal != null) {
      return decimal;
    }
    floating += sign;
    if (Double.isFinite(value)) {
      return new BigDecimal(value);
    }
    // A NaN counts as both infinities, whose sum it is.
    aboveAll += value < 0 ? 0 : sign;
    belowAll += value > 0 ? 0 : sign;
    return BigDecimal.ZERO;
  }

  @Override
  protected void xValue() throws SQLException {
    if (count == 0) {
      result();
    } else if (aboveAll > 0 && belowAll > 0) {
      result(SqliteValues.NAN);
    } else if (aboveAll > 0 || belowAll > 0) {
      result(aboveAll > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
    } else if (average) {
      result(total.divide(BigDecimal.valueOf(count), MathContext.DECIMAL128).doubleValue());
    } else if (floating > 0) {
      result(total.doubleValue());
    } else {
      SqliteNumbers.give(total, fractional == 0, this::result, this::result, this::result);
    }
  }

  @Override
  protected void xFinal() throws SQLException {
    xValue();
  }
}
