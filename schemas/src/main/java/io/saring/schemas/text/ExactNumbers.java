package io.saring.schemas.text;

import io.saring.schemas.block.LongBuilder;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.block.WideBuilder;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Fits a number into an integer or decimal type, or refuses. */
public final class ExactNumbers {
  private ExactNumbers() {}

  public static void add(BigDecimal number, Type type, VectorBuilder out) throws Unfit {
    BigDecimal value = number.stripTrailingZeros();
    if (value.scale() > type.scale()) {
      throw new Unfit(
          type.kind() == Kind.DECIMAL
              ? "has more decimals than " + type + " holds"
              : "is not a whole number");
    }
    // Checked before scaling, which would spell out every digit of 1e99999.
    if ((long) value.precision() - value.scale() <= Type.MAX_DECIMAL_DIGITS) {
      BigDecimal scaled = value.setScale(type.scale());
      BigInteger unscaled = scaled.unscaledValue();
      boolean fits =
          switch (type.kind()) {
            case INT -> unscaled.bitLength() < Integer.SIZE;
            case LONG -> unscaled.bitLength() < Long.SIZE;
            default -> scaled.precision() <= type.precision();
          };
      if (fits) {
        if (out instanceof WideBuilder wide) {
          wide.add(unscaled);
        } else {
          ((LongBuilder) out).add(unscaled.longValue());
        }
        return;
      }
    }
    throw new Unfit("is out of range for " + type);
  }
}
