package io.saring.schemas.expr;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DoubleVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.type.Type;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** The comparison operators. Text is ordered by its bytes; NaN equals itself and tops all else. */
final class Comparison {
  // An operator is the set of the outcomes that it accepts.
  static final int LESS = 1;
  static final int EQUAL = 2;
  static final int GREATER = 4;

  private Comparison() {}

  static Node bind(Arguments arguments) {
    if (arguments.name().equals("is distinct from")) {
      return arguments.comparable().returning(Type.BOOLEAN, Comparison::distinct);
    }
    int accepted =
        switch (arguments.name()) {
          case "=" -> EQUAL;
          case "<" -> LESS;
          case ">" -> GREATER;
          case "<=" -> LESS | EQUAL;
          case ">=" -> GREATER | EQUAL;
          default -> LESS | GREATER;
        };
    return arguments
        .comparable()
        .returning(
            Type.BOOLEAN,
            call -> new LongVector(call.size(), compare(call, accepted), call.nulls()));
  }

  static Node between(Arguments arguments) {
    Arguments range = arguments.comparable();
    return Logic.connect(
        Arguments.of(
            "and",
            range.zone(),
            bind(range.with(range.get(0), range.get(1)).renamed(">=")),
            bind(range.with(range.get(0), range.get(2)).renamed("<="))));
  }

  private static Vector distinct(Call call) {
    long[] out = compare(call, LESS | GREATER);
    for (int row = 0; row < out.length; row++) {
      if (call.isNull(row)) {
        out[row] = call.isNull(0, row) == call.isNull(1, row) ? 0 : 1;
      }
    }
    return new LongVector(out.length, out, null);
  }

  private static long[] compare(Call call, int accepted) {
    int scale = Math.max(call.type(0).scale(), call.type(1).scale());
    Vector left = Vectors.scaledUp(call.operand(0), scale - call.type(0).scale());
    Vector right = Vectors.scaledUp(call.operand(1), scale - call.type(1).scale());
    int aMask = Vectors.rowMask(left);
    int bMask = Vectors.rowMask(right);
    long[] out = new long[call.size()];
    if (left instanceof LongVector a && right instanceof LongVector b) {
      compare(a.values(), aMask, b.values(), bMask, accepted, out);
    } else if (left instanceof DoubleVector a && right instanceof DoubleVector b) {
      compare(ranks(a), aMask, ranks(b), bMask, accepted, out);
    } else {
      IntBinaryOperator order = order(left, right);
      for (int row = 0; row < out.length; row++) {
        if (!call.isNull(row)) {
          out[row] =
              (accepted >> (1 + Integer.signum(order.applyAsInt(row & aMask, row & bMask)))) & 1;
        }
      }
    }
    return out;
  }

  private static void compare(
      long[] as, int aMask, long[] bs, int bMask, int accepted, long[] out) {
    for (int row = 0; row < out.length; row++) {
      long a = as[row & aMask];
      long b = bs[row & bMask];
      out[row] = (accepted >> (1 - isLess(a, b) + isLess(b, a))) & 1;
    }
  }

  /** 1 or 0, without a branch that unsorted data would mispredict. */
  static int isLess(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> 63);
  }

  /** Compares a row of one flat vector with a row of another of the same type. */
  static IntBinaryOperator order(Vector left, Vector right) {
    if (left instanceof LongVector a && right instanceof LongVector b) {
      return (i, j) -> Long.compare(a.values()[i], b.values()[j]);
    }
    if (left instanceof DoubleVector a && right instanceof DoubleVector b) {
      return (i, j) -> Long.compare(rank(a.values()[i]), rank(b.values()[j]));
    }
    if (left instanceof BytesVector a && right instanceof BytesVector b) {
      return (i, j) ->
          Arrays.compareUnsigned(
              a.data(), a.starts()[i], a.ends()[i], b.data(), b.starts()[j], b.ends()[j]);
    }
    BigInteger[] a = Vectors.wide(left).values();
    BigInteger[] b = Vectors.wide(right).values();
    return (i, j) -> a[i].compareTo(b[j]);
  }

  private static long[] ranks(DoubleVector vector) {
    long[] ranks = new long[vector.size()];
    for (int row = 0; row < ranks.length; row++) {
      ranks[row] = rank(vector.values()[row]);
    }
    return ranks;
  }

  /** A long that sorts as the double does. Adding zero turns -0.0 into 0.0. */
  private static long rank(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }
}
