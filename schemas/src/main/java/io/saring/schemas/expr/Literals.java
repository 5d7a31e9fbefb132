package io.saring.schemas.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.type.Type;
import io.saring.schemas.type.TypeParser;
import java.math.BigDecimal;

/** The constants and type names that an expression spells out. */
final class Literals {
  private Literals() {}

  static Node untypedNull() {
    return new Node.Constant(Type.INT, nullOf(Type.INT).value(), true);
  }

  static Node.Constant nullOf(Type type) {
    VectorBuilder out = VectorBuilder.of(type, 1);
    out.addNull();
    return new Node.Constant(type, out.build().flat(), false);
  }

  static Node string(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new Node.Constant(
        Type.STRING, new BytesVector(1, bytes, new int[1], new int[] {bytes.length}, null), true);
  }

  static Node whole(Type type, long value) {
    return new Node.Constant(type, new LongVector(1, new long[] {value}, null), false);
  }

  /** An integer if it has only digits, a decimal with a point, and a double with an exponent. */
  static Node number(String text) {
    Type type = Type.DOUBLE;
    if (text.indexOf('e') < 0 && text.indexOf('E') < 0) {
      BigDecimal value = new BigDecimal(text);
      int digits = Math.max(value.precision(), value.scale());
      int bits = value.unscaledValue().bitLength();
      if (text.indexOf('.') < 0 && bits < Long.SIZE) {
        return whole(bits < Integer.SIZE ? Type.INT : Type.LONG, value.longValue());
      }
      type = digits <= Type.MAX_DECIMAL_DIGITS ? Type.decimal(digits, value.scale()) : type;
    }
    return Casts.cast(string(text), type, null);
  }

  /** A type by its name in SQL or in the pipeline file, in lower case and without spaces. */
  static Type type(String text) {
    int bracket = text.indexOf('(');
    String name = bracket < 0 ? text : text.substring(0, bracket);
    String digits = text.substring(name.length());
    return switch (name) {
      case "varchar", "text", "char" -> Type.STRING;
      case "decimal", "numeric" ->
          digits.isEmpty() ? Type.decimal(18, 3) : TypeParser.parse("decimal" + digits);
      case "hugeint" -> Type.decimal(Type.MAX_DECIMAL_DIGITS, 0);
      case "timestamp_ns" -> Type.TIMESTAMP_NANOS;
      default -> TypeParser.parse(pipelineName(name) + digits);
    };
  }

  private static String pipelineName(String sqlName) {
    return switch (sqlName) {
      case "bool" -> "boolean";
      case "integer", "int4", "smallint", "tinyint" -> "int";
      case "bigint", "int8" -> "long";
      case "real", "float4" -> "float";
      case "float8" -> "double";
      case "blob", "bytea", "binary", "varbinary" -> "bytes";
      case "datetime" -> "timestamp";
      default -> sqlName;
    };
  }
}
