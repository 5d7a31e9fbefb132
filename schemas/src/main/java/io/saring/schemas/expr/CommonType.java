package io.saring.schemas.expr;

import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Storage;
import io.saring.schemas.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which types meet without a CAST, and in which type. */
final class CommonType {
  private CommonType() {}

  static @Nullable Type of(Type a, Type b) {
    if (same(a, b)) {
      return a;
    }
    if (isExact(a) && isExact(b)) {
      int scale = Math.max(a.scale(), b.scale());
      return isInteger(a) && isInteger(b)
          ? Type.LONG
          : decimal(Math.max(wholeDigits(a), wholeDigits(b)), scale);
    }
    if (isNumber(a) && isNumber(b)) {
      return a.kind() == Kind.DOUBLE || b.kind() == Kind.DOUBLE ? Type.DOUBLE : Type.FLOAT;
    }
    if (hasDate(a) && hasDate(b)) {
      boolean instant = a.kind() == Kind.TIMESTAMPTZ || b.kind() == Kind.TIMESTAMPTZ;
      return timestamp(
          instant ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP, Math.max(a.precision(), b.precision()));
    }
    return isText(a) && isText(b) ? Type.STRING : null;
  }

  /**
   * Equal but for what members say of themselves: their descriptions, and whether they are null.
   */
  static boolean same(Type a, Type b) {
    return a.isNested() ? a.toString().equals(b.toString()) : a.equals(b);
  }

  /** A decimal with room for the digits, as far as decimals go. */
  static Type decimal(int wholeDigits, int scale) {
    return Type.decimal(Math.min(wholeDigits + scale, Type.MAX_DECIMAL_DIGITS), scale);
  }

  static Type timestamp(Kind kind, int precision) {
    return new Type(kind, Math.max(6, precision), 0, List.of());
  }

  /** How many digits an exact number may have before its point. */
  static int wholeDigits(Type type) {
    return switch (type.kind()) {
      case INT -> 10;
      case LONG -> 19;
      default -> type.precision() - type.scale();
    };
  }

  static boolean isInteger(Type type) {
    return type.kind() == Kind.INT || type.kind() == Kind.LONG;
  }

  static boolean isExact(Type type) {
    return isInteger(type) || type.kind() == Kind.DECIMAL;
  }

  static boolean isNumber(Type type) {
    return isExact(type) || type.storage() == Storage.DOUBLE;
  }

  static boolean isText(Type type) {
    return type.kind() == Kind.STRING || type.kind() == Kind.JSON;
  }

  static boolean hasDate(Type type) {
    return type.kind() == Kind.DATE || type.isTimestamp();
  }
}
