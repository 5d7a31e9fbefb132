package io.saring.transforms.parquet;

import com.google.common.math.LongMath;
import com.google.common.primitives.UnsignedLong;
import io.saring.schemas.block.DoubleVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.WideVector;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Storage;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;

/** What stored integers and floating-point bits stand for. */
final class NumberMeanings {
  private static final long MICROS = Type.TIME.unitsPerSecond();
  private static final long SECONDS_PER_DAY = 86_400;

  private NumberMeanings() {}

  static Meaning floats() {
    return new Meaning(
        Type.FLOAT,
        (stored, faults) -> {
          long[] bits = ((LongVector) stored).values();
          double[] values = new double[stored.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = Float.intBitsToFloat((int) bits[i]);
          }
          return new DoubleVector(values.length, values, null);
        });
  }

  static Meaning doubles() {
    return new Meaning(
        Type.DOUBLE,
        (stored, faults) -> {
          long[] bits = ((LongVector) stored).values();
          double[] values = new double[stored.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = Double.longBitsToDouble(bits[i]);
          }
          return new DoubleVector(values.length, values, null);
        });
  }

  static Meaning unsigned(boolean wide, int bits) {
    if (wide) {
      return widened(
          Type.decimal(20, 0), value -> UnsignedLong.fromLongBits(value).bigIntegerValue());
    }
    if (bits < Integer.SIZE) {
      return Meaning.asStored(Type.INT);
    }
    return new Meaning(
        Type.LONG,
        (stored, faults) -> {
          long[] values = ((LongVector) stored).values();
          for (int i = 0; i < stored.size(); i++) {
            values[i] &= 0xFFFFFFFFL;
          }
          return stored;
        });
  }

  static Meaning decimals(Type type) {
    if (type.storage() == Storage.WIDE) {
      return widened(type, BigInteger::valueOf);
    }
    long max = LongMath.pow(10, type.precision()) - 1;
    return scaled(type, -max, max, 1, value -> tooWide(BigInteger.valueOf(value), type));
  }

  static String tooWide(BigInteger unscaled, Type type) {
    return new BigDecimal(unscaled, type.scale()).toPlainString()
        + " has more digits than the file's own "
        + type;
  }

  static Meaning timestamps(boolean instants, long perSecond) {
    Kind kind = instants ? Kind.TIMESTAMPTZ : Kind.TIMESTAMP;
    Type type = new Type(kind, perSecond > MICROS ? 9 : 6, 0, List.of());
    if (perSecond >= MICROS) {
      return Meaning.asStored(type);
    }
    long factor = MICROS / perSecond;
    return scaled(
        type,
        Long.MIN_VALUE / factor,
        Long.MAX_VALUE / factor,
        factor,
        value -> value + " milliseconds from 1970 is out of range for a timestamp");
  }

  static Meaning times(long perSecond) {
    Meaning inDay =
        scaled(
            Type.TIME,
            0,
            SECONDS_PER_DAY * perSecond - 1,
            Math.max(1, MICROS / perSecond),
            value -> (double) value / perSecond + " seconds from midnight is not a time of day");
    if (perSecond <= MICROS) {
      return inDay;
    }
    return new Meaning(
        Type.TIME,
        (stored, faults) -> {
          long[] values = ((LongVector) inDay.conversion().apply(stored, faults)).values();
          for (int i = 0; i < stored.size(); i++) {
            if (values[i] % 1000 != 0) {
              faults.add(i, LocalTime.ofNanoOfDay(values[i]) + " is finer than a microsecond");
            }
            values[i] /= 1000;
          }
          return stored;
        });
  }

  private static Meaning scaled(
      Type type, long min, long max, long factor, LongFunction<String> problem) {
    return new Meaning(
        type,
        (stored, faults) -> {
          long[] values = ((LongVector) stored).values();
          for (int i = 0, size = stored.size(); i < size; i++) {
            if (values[i] < min || values[i] > max) {
              faults.add(i, problem.apply(values[i]));
              values[i] = 0;
            }
            values[i] *= factor;
          }
          return stored;
        });
  }

  private static Meaning widened(Type type, LongFunction<BigInteger> widen) {
    return new Meaning(
        type,
        (stored, faults) -> {
          long[] narrow = ((LongVector) stored).values();
          BigInteger[] values = new BigInteger[stored.size()];
          Arrays.setAll(values, i -> widen.apply(narrow[i]));
          return new WideVector(values.length, values, null);
        });
  }
}
