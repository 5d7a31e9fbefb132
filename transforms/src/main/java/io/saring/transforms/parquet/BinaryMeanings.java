package io.saring.transforms.parquet;

import com.google.common.base.Utf8;
import com.google.common.math.LongMath;
import io.saring.schemas.block.BytesBuilder;
import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DoubleBuilder;
import io.saring.schemas.block.LongBuilder;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.block.WideBuilder;
import io.saring.schemas.block.Words;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.text.Unfit;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Storage;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.UUID;

/** What stored byte strings stand for. */
final class BinaryMeanings {
  private static final int JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final int MAX_DECIMAL_BYTES = 256;

  private BinaryMeanings() {}

  private interface Step {
    void add(byte[] data, int from, int to, VectorBuilder out) throws Unfit;
  }

  static Meaning text(Type type) {
    Meaning checked =
        eachValue(
            type,
            (data, from, to, out) -> {
              if (!((BytesBuilder) out).addText(data, from, to)) {
                throw new Unfit(ValueText.quote(data, from, to) + " is not UTF-8");
              }
            });
    return new Meaning(
        type,
        (stored, faults) ->
            isText((BytesVector) stored) ? stored : checked.conversion().apply(stored, faults));
  }

  private static boolean isText(BytesVector values) {
    byte[] data = values.data();
    if (isAscii(data)) {
      return true;
    }
    for (int i = 0; i < values.size(); i++) {
      if (!Utf8.isWellFormed(data, values.starts()[i], values.ends()[i] - values.starts()[i])) {
        return false;
      }
    }
    return true;
  }

  private static boolean isAscii(byte[] data) {
    long seen = 0;
    int at = 0;
    for (; at <= data.length - Long.BYTES; at += Long.BYTES) {
      seen |= Words.get(data, at);
    }
    return ((seen | Words.prefix(data, at, data.length - at)) & Words.repeat(0x80)) == 0;
  }

  static Meaning json() {
    TextParser parser = TextParser.of(Type.JSON, Spelling.standard(null));
    return eachValue(
        Type.JSON,
        (data, from, to, out) -> {
          String problem = parser.parse(data, from, to, out);
          if (problem != null) {
            throw new Unfit(ValueText.quote(data, from, to) + " " + problem);
          }
        });
  }

  static Meaning uuids() {
    return eachValue(
        Type.STRING,
        (data, from, to, out) -> {
          long high = Long.reverseBytes(Words.get(data, from));
          long low = Long.reverseBytes(Words.get(data, from + Long.BYTES));
          ((BytesBuilder) out).add(new UUID(high, low).toString());
        });
  }

  static Meaning halfFloats() {
    return eachValue(
        Type.FLOAT,
        (data, from, to, out) -> {
          int bits = (int) Words.prefix(data, from, Short.BYTES);
          int exponent = bits >> 10 & 0x1F;
          int fraction = bits & 0x3FF;
          double size =
              switch (exponent) {
                case 0 -> Math.scalb((double) fraction, -24);
                case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
                default -> Math.scalb(1024.0 + fraction, exponent - 25);
              };
          ((DoubleBuilder) out).add(bits >> 15 == 0 ? size : -size);
        });
  }

  /** Nanoseconds of the day, then the Julian day. */
  static Meaning int96(Type type) {
    long nanosPerUnit = NANOS_PER_SECOND / type.unitsPerSecond();
    long unitsPerDay = 86_400 * type.unitsPerSecond();
    return eachValue(
        type,
        (data, from, to, out) -> {
          long nanos = Words.get(data, from);
          long day = (Words.get(data, to - Long.BYTES) >> Integer.SIZE) - JULIAN_DAY_OF_1970;
          if (nanos % nanosPerUnit != 0) {
            throw new Unfit(
                moment(day, nanos) + " is finer than a microsecond; declare timestamp(9)");
          }
          long units =
              LongMath.saturatedAdd(
                  LongMath.saturatedMultiply(day, unitsPerDay), nanos / nanosPerUnit);
          if (units == Long.MAX_VALUE || day < Long.MIN_VALUE / unitsPerDay) {
            throw new Unfit(moment(day, nanos) + " is out of range for " + type);
          }
          ((LongBuilder) out).add(units);
        });
  }

  private static LocalDateTime moment(long day, long nanos) {
    return LocalDate.ofEpochDay(day).atStartOfDay().plusNanos(nanos);
  }

  /** Those wider than any of our decimals become their exact text. */
  static Meaning decimals(int precision, int scale) {
    if (precision > Type.MAX_DECIMAL_DIGITS) {
      return eachValue(
          Type.STRING,
          (data, from, to, out) ->
              ((BytesBuilder) out)
                  .add(new BigDecimal(unscaled(data, from, to), scale).toPlainString()));
    }
    Type type = Type.decimal(precision, scale);
    BigInteger limit = BigInteger.TEN.pow(precision);
    Step checked =
        (data, from, to, out) -> {
          BigInteger value = unscaled(data, from, to);
          if (value.abs().compareTo(limit) >= 0) {
            throw new Unfit(NumberMeanings.tooWide(value, type));
          }
          if (out instanceof WideBuilder wide) {
            wide.add(value);
          } else {
            ((LongBuilder) out).add(value.longValue());
          }
        };
    if (type.storage() == Storage.WIDE) {
      return eachValue(type, checked);
    }
    long narrowLimit = limit.longValue();
    return eachValue(
        type,
        (data, from, to, out) -> {
          int length = to - from;
          long value =
              length == 0 || length > Long.BYTES
                  ? narrowLimit
                  : Long.reverseBytes(Words.prefix(data, from, length))
                      >> (Long.SIZE - Byte.SIZE * length);
          if (value > -narrowLimit && value < narrowLimit) {
            ((LongBuilder) out).add(value);
          } else {
            checked.add(data, from, to, out);
          }
        });
  }

  private static BigInteger unscaled(byte[] data, int from, int to) throws Unfit {
    if (from == to || to - from > MAX_DECIMAL_BYTES) {
      throw new Unfit("a value of " + (to - from) + " bytes is not a decimal");
    }
    return new BigInteger(data, from, to - from);
  }

  private static Meaning eachValue(Type type, Step step) {
    return new Meaning(
        type,
        (stored, faults) -> {
          BytesVector values = (BytesVector) stored;
          VectorBuilder out = VectorBuilder.of(type, values.size());
          for (int i = 0; i < values.size(); i++) {
            try {
              step.add(values.data(), values.starts()[i], values.ends()[i], out);
            } catch (Unfit e) {
              faults.add(i, e.problem());
              out.addNull();
            }
          }
          return out.build().flat();
        });
  }
}
