package io.saring.transforms.warehouse;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/** An exact operation on two numbers, for summaries: SQLite's operators work on doubles. */
final class SqliteArithmetic extends Function {
  private final BinaryOperator<BigDecimal> operation;

  SqliteArithmetic(BinaryOperator<BigDecimal> operation) {
    this.operation = operation;
  }

  @Override
  protected void xFunc() throws SQLException {
    if (value_type(0) == Codes.SQLITE_NULL || value_type(1) == Codes.SQLITE_NULL) {
      result();
      return;
    }
    BigDecimal left = argument(0);
    BigDecimal right = argument(1);
    if (left == null || right == null) {
      error("decimal_add, decimal_sub and decimal_mul take only integers and decimals");
      return;
    }
    SqliteNumbers.give(
        operation.apply(left, right), false, this::result, this::result, this::result);
  }

  private @Nullable BigDecimal argument(int index) throws SQLException {
    return value_type(index) == Codes.SQLITE_FLOAT
        ? SqliteNumbers.decimalOf(value_double(index))
        : SqliteNumbers.parse(value_text(index));
  }
}
