package io.saring.schemas.expr;

import io.saring.schemas.block.DoubleVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.text.Unfit;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Storage;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.util.BitSet;

/** The arithmetic operators. Integers and decimals are exact, and what overflows fails. */
final class Arithmetic {
  static final String DIVIDES_BY_ZERO = "divides by zero";

  private Arithmetic() {}

  static Node bind(Arguments arguments) {
    if (isTemporal(arguments.type(0)) || isTemporal(arguments.type(1))) {
      return DateFunctions.arithmetic(arguments);
    }
    for (int i = 0; i < 2; i++) {
      if (!arguments.get(i).adapts() && !CommonType.isNumber(arguments.type(i))) {
        throw arguments.wrongType(i, "a number");
      }
    }
    Type common = arguments.commonType();
    if (!CommonType.isNumber(common)) {
      throw arguments.error("needs numbers. To join text, use ||.");
    }
    char sign = arguments.name().charAt(0);
    boolean wholeDivision = arguments.name().equals("//") && CommonType.isInteger(common);
    if (!CommonType.isExact(common) || (sign == '/' && !wholeDivision)) {
      Type type = common.kind() == Kind.FLOAT ? common : Type.DOUBLE;
      return arguments.allAs(type).returning(type, call -> floating(sign, call));
    }
    Arguments exact = arguments.comparable();
    Type type = CommonType.isInteger(common) ? Type.LONG : decimalResult(sign, exact);
    return exact.returning(type, call -> exact(sign, call));
  }

  static Node signed(Arguments arguments) {
    Node value = NumberFunctions.number(arguments);
    if (arguments.name().endsWith("+")) {
      return value;
    }
    // Unlike subtraction from zero, this gives a floating zero its sign.
    return bind(
        Arguments.of(
            "*",
            null,
            value,
            Literals.whole(
                value.type().kind() == Kind.DECIMAL ? Type.decimal(1, 0) : Type.INT, -1)));
  }

  private static boolean isTemporal(Type type) {
    return CommonType.hasDate(type) || type.kind() == Kind.TIME;
  }

  private static Type decimalResult(char sign, Arguments arguments) {
    Type a = arguments.type(0);
    Type b = arguments.type(1);
    if (sign != '*') {
      int wholeDigits = Math.max(CommonType.wholeDigits(a), CommonType.wholeDigits(b));
      return CommonType.decimal(
          wholeDigits + (sign == '%' ? 0 : 1), Math.max(a.scale(), b.scale()));
    }
    if (a.scale() + b.scale() > Type.MAX_DECIMAL_DIGITS) {
      throw arguments.error("would give more than 38 decimals. Use round on an operand first.");
    }
    return CommonType.decimal(
        CommonType.wholeDigits(a) + CommonType.wholeDigits(b), a.scale() + b.scale());
  }

  private static Vector exact(char sign, Call call) {
    if (aligned(sign, call, 0) instanceof LongVector left
        && aligned(sign, call, 1) instanceof LongVector right) {
      long[] out = new long[call.size()];
      BitSet overflowed = new BitSet();
      switch (sign) {
        case '+', '-' -> add(left, right, sign == '-', out, overflowed);
        case '*' -> multiply(left, right, out, overflowed);
        default -> divide(left, right, sign == '%', out, overflowed, call);
      }
      if (call.type().storage() != Storage.WIDE) {
        String problem = overflowed.isEmpty() ? "" : call.outOfRange().problem();
        overflowed.stream().forEach(row -> call.fail(row, problem));
        return new LongVector(out.length, out, call.nulls());
      }
      if (overflowed.stream().allMatch(call::isNull)) {
        return new LongVector(out.length, out, call.nulls());
      }
    }
    return call.values(row -> wide(sign, call.decimal(0, row), call.decimal(1, row)));
  }

  private static Vector aligned(char sign, Call call, int operand) {
    int missing = sign == '*' ? 0 : call.type().scale() - call.type(operand).scale();
    return Vectors.scaledUp(call.operand(operand), missing);
  }

  private static void add(
      LongVector left, LongVector right, boolean subtract, long[] out, BitSet overflowed) {
    long[] as = left.values();
    long[] bs = right.values();
    int aMask = Vectors.rowMask(left);
    int bMask = Vectors.rowMask(right);
    // a - b is a + ~b + 1, which overflows under the same test as a sum.
    long flip = subtract ? -1 : 0;
    for (int row = 0; row < out.length; row++) {
      long a = as[row & aMask];
      long b = bs[row & bMask] ^ flip;
      long sum = a + b - flip;
      out[row] = sum;
      if (((a ^ sum) & (b ^ sum)) < 0) {
        overflowed.set(row);
      }
    }
  }

  private static void multiply(LongVector left, LongVector right, long[] out, BitSet overflowed) {
    long[] as = left.values();
    long[] bs = right.values();
    int aMask = Vectors.rowMask(left);
    int bMask = Vectors.rowMask(right);
    for (int row = 0; row < out.length; row++) {
      long a = as[row & aMask];
      long b = bs[row & bMask];
      long product = a * b;
      out[row] = product;
      if (Math.multiplyHigh(a, b) != product >> 63) {
        overflowed.set(row);
      }
    }
  }

  private static void divide(
      LongVector left,
      LongVector right,
      boolean remainder,
      long[] out,
      BitSet overflowed,
      Call call) {
    int aMask = Vectors.rowMask(left);
    int bMask = Vectors.rowMask(right);
    for (int row = 0; row < out.length; row++) {
      long a = left.values()[row & aMask];
      long b = right.values()[row & bMask];
      if (b == 0) {
        call.fail(row, DIVIDES_BY_ZERO);
      } else if (!remainder && b == -1 && a == Long.MIN_VALUE) {
        overflowed.set(row);
      } else {
        out[row] = remainder ? a % b : a / b;
      }
    }
  }

  private static BigDecimal wide(char sign, BigDecimal a, BigDecimal b) throws Unfit {
    if (sign == '%' && b.signum() == 0) {
      throw new Unfit(DIVIDES_BY_ZERO);
    }
    return switch (sign) {
      case '+' -> a.add(b);
      case '-' -> a.subtract(b);
      case '*' -> a.multiply(b);
      default -> a.remainder(b);
    };
  }

  private static Vector floating(char sign, Call call) {
    double[] as = ((DoubleVector) call.operand(0)).values();
    double[] bs = ((DoubleVector) call.operand(1)).values();
    int aMask = Vectors.rowMask(call.operand(0));
    int bMask = Vectors.rowMask(call.operand(1));
    boolean single = call.type().kind() == Kind.FLOAT;
    boolean divides = sign == '/' || sign == '%';
    double[] out = new double[call.size()];
    for (int row = 0; row < out.length; row++) {
      double a = as[row & aMask];
      double b = bs[row & bMask];
      double result =
          sign == '+'
              ? a + b
              : sign == '-' ? a - b : sign == '*' ? a * b : sign == '/' ? a / b : a % b;
      out[row] = single ? (float) result : result;
      if (!Double.isFinite(out[row])) {
        if (divides && b == 0) {
          call.fail(row, DIVIDES_BY_ZERO);
        } else if (Double.isFinite(a) && Double.isFinite(b)) {
          call.fail(row, call.outOfRange().problem());
        }
      }
    }
    return new DoubleVector(out.length, out, call.nulls());
  }
}
