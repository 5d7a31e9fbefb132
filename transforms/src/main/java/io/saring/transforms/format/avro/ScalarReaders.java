package io.saring.transforms.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.LongMath;
import io.saring.schemas.block.BytesBuilder;
import io.saring.schemas.block.DoubleBuilder;
import io.saring.schemas.block.LongBuilder;
import io.saring.schemas.block.StructBuilder;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.block.WideBuilder;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.Limits;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.UUID;
import org.apache.avro.Schema;

/** The readers of values that have no parts. */
final class ScalarReaders {
  private static final long DAY_MICROS = 86_400_000_000L;
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long END_DAY = LocalDate.of(10_000, 1, 1).toEpochDay();

  /** Spelling a number takes time that grows faster than its length. */
  private static final int MAX_DECIMAL_DIGITS = 1000;

  /** Decodes the value that lies in a range of the cursor's bytes. */
  private interface RangeReader {
    void read(Cursor in, int from, int to, VectorBuilder out) throws IOException;
  }

  private ScalarReaders() {}

  static ValueReader of(Schema schema) {
    return switch (Scalar.of(schema)) {
      case NULL -> (in, out) -> out.addNull();
      case BOOLEAN -> (in, out) -> ((LongBuilder) out).add(in.readBoolean() ? 1 : 0);
      case INT -> (in, out) -> ((LongBuilder) out).add(in.readInt());
      case LONG, INSTANT_NANOS, LOCAL_NANOS -> (in, out) -> ((LongBuilder) out).add(in.readLong());
      case FLOAT -> (in, out) -> ((DoubleBuilder) out).add(in.readFloat());
      case DOUBLE -> (in, out) -> ((DoubleBuilder) out).add(in.readDouble());
      case STRING -> ScalarReaders::readString;
      case BYTES ->
          ranged(schema, (in, from, to, out) -> ((BytesBuilder) out).add(in.bytes(), from, to));
      case ENUM -> symbols(schema);
      case DECIMAL -> ranged(schema, decimals(schema));
      case BIG_DECIMAL -> ranged(schema, bigDecimals());
      case JSON -> ranged(schema, json());
      case UUID -> ranged(schema, ScalarReaders::readUuid);
      case DURATION -> ranged(schema, ScalarReaders::readDuration);
      case DATE -> times(schema, FIRST_DAY, END_DAY, 1);
      case TIME_MILLIS -> times(schema, 0, DAY_MICROS, 1000);
      case TIME_MICROS -> times(schema, 0, DAY_MICROS, 1);
      case INSTANT_MILLIS, LOCAL_MILLIS ->
          times(schema, FIRST_DAY * DAY_MICROS, END_DAY * DAY_MICROS, 1000);
      case INSTANT_MICROS, LOCAL_MICROS ->
          times(schema, FIRST_DAY * DAY_MICROS, END_DAY * DAY_MICROS, 1);
    };
  }

  private static void readString(Cursor in, VectorBuilder out) throws IOException {
    int length = in.readLength();
    int from = in.take(length);
    addText(in, from, from + length, out);
  }

  static void addText(Cursor in, int from, int to, VectorBuilder out) throws IOException {
    checkLength(to - from);
    if (!((BytesBuilder) out).addText(in.bytes(), from, to)) {
      refuse(in, notText(in.bytes(), from, to), out);
    }
  }

  static String notText(byte[] bytes, int from, int to) {
    return ValueText.quote(bytes, from, to) + " is not UTF-8";
  }

  static void refuse(Cursor in, String valueAndProblem, VectorBuilder out) {
    in.unfit(valueAndProblem);
    out.addNull();
  }

  static void checkLength(int length) throws Cursor.TooLarge {
    if (length > Limits.RECORD_BYTES) {
      throw new Cursor.TooLarge(Limits.RECORD_TOO_LONG);
    }
  }

  private static ValueReader ranged(Schema schema, RangeReader reader) {
    int fixed = schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    return (in, out) -> {
      int length = fixed < 0 ? in.readLength() : fixed;
      int from = in.take(length);
      checkLength(length);
      reader.read(in, from, from + length, out);
    };
  }

  /** Times from {@code first} up to {@code end} in stored units, each so many of the writer's. */
  private static ValueReader times(Schema schema, long first, long end, long factor) {
    long least = first / factor;
    long limit = end / factor;
    String problem =
        " as "
            + schema.getProp(Scalar.LOGICAL_TYPE)
            + (first == 0 ? " is not a time of day" : " is outside the years 1 to 9999");
    return (in, out) -> {
      long value = in.readLong();
      if (value >= least && value < limit) {
        ((LongBuilder) out).add(value * factor);
      } else {
        refuse(in, value + problem, out);
      }
    };
  }

  private static ValueReader symbols(Schema schema) {
    byte[][] symbols =
        schema.getEnumSymbols().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    return (in, out) -> {
      byte[] symbol = symbols[in.readIndex(symbols.length)];
      in.made(symbol.length);
      ((BytesBuilder) out).add(symbol, 0, symbol.length);
    };
  }

  private static RangeReader json() {
    TextParser parser = TextParser.of(Type.JSON, Spelling.standard(null));
    return (in, from, to, out) -> {
      String problem = parser.parse(in.bytes(), from, to, out);
      if (problem != null) {
        refuse(in, ValueText.quote(in.bytes(), from, to) + " " + problem, out);
      }
    };
  }

  private static RangeReader decimals(Schema schema) {
    int precision = Scalar.precision(schema);
    int scale = Scalar.scale(schema);
    long limit = precision <= Type.MAX_LONG_DIGITS ? LongMath.pow(10, precision) : 0;
    return (in, from, to, out) -> {
      byte[] bytes = in.bytes();
      int first = from;
      while (to - first > Long.BYTES && bytes[first] == bytes[first + 1] >> 7) {
        first++;
      }
      if (first < to && to - first <= Long.BYTES) {
        long unscaled = bytes[first];
        for (int at = first + 1; at < to; at++) {
          unscaled = unscaled << 8 | (bytes[at] & 0xFF);
        }
        if (unscaled < limit && unscaled > -limit) {
          ((LongBuilder) out).add(unscaled);
          return;
        }
      }
      addDecimal(in, first, to, precision, scale, out);
    };
  }

  /** A big-decimal wraps the bytes of its digits, and then its scale. */
  private static RangeReader bigDecimals() {
    Cursor inner = new Cursor();
    return (in, from, to, out) -> {
      inner.open(in.bytes(), from, to);
      int length = inner.readLength();
      int digits = inner.take(length);
      addDecimal(in, digits, digits + length, MAX_DECIMAL_DIGITS, inner.readInt(), out);
    };
  }

  private static void addDecimal(
      Cursor in, int from, int to, int precision, int scale, VectorBuilder out) throws IOException {
    if (from == to
        || to - from > MAX_DECIMAL_DIGITS / 2
        || Math.abs((long) scale) > MAX_DECIMAL_DIGITS) {
      refuse(in, "a decimal has no digits, or more than the limit of 1,000", out);
      return;
    }
    BigDecimal value = new BigDecimal(new BigInteger(in.bytes(), from, to - from), scale);
    if (value.precision() > precision) {
      refuse(
          in,
          value.toPlainString() + " has more than the " + precision + " digits of its Avro type",
          out);
    } else if (out instanceof WideBuilder wide) {
      wide.add(value.unscaledValue());
    } else if (out instanceof LongBuilder narrow) {
      narrow.add(value.unscaledValue().longValueExact());
    } else {
      String text = value.toPlainString();
      in.made(text.length());
      ((BytesBuilder) out).add(text);
    }
  }

  private static void readUuid(Cursor in, int from, int to, VectorBuilder out) {
    ByteBuffer bits = ByteBuffer.wrap(in.bytes(), from, to - from);
    ((BytesBuilder) out).add(new UUID(bits.getLong(), bits.getLong()).toString());
  }

  private static void readDuration(Cursor in, int from, int to, VectorBuilder out) {
    ByteBuffer parts = ByteBuffer.wrap(in.bytes(), from, to - from).order(ByteOrder.LITTLE_ENDIAN);
    StructBuilder duration = (StructBuilder) out;
    for (int member = 0; parts.hasRemaining(); member++) {
      ((LongBuilder) duration.member(member)).add(Integer.toUnsignedLong(parts.getInt()));
    }
    duration.endStruct();
  }
}
