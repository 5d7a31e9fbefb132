package io.saring.transforms.warehouse;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.DoubleVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import org.jspecify.annotations.Nullable;

/** The SQLite type of a column, and its values as the driver takes them. */
final class SqliteValues {
  /** A double gives back every decimal of up to this many digits. */
  static final int REAL_DIGITS = 15;

  /** SQLite would turn a NaN into a null. */
  static final String NAN = "NaN";

  static final String INTEGER = "INTEGER";
  static final String REAL = "REAL";
  static final String TEXT = "TEXT";

  interface Reader {
    @Nullable Object read(int row);
  }

  private final Type type;
  private @Nullable Vector dictionary;
  private @Nullable Object[] converted = {};

  SqliteValues(Type type) {
    this.type = type;
  }

  static String columnType(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, INT, LONG -> INTEGER;
      case FLOAT, DOUBLE -> REAL;
      case DECIMAL -> {
        if (type.scale() == 0 && type.precision() <= Type.MAX_LONG_DIGITS) {
          yield INTEGER;
        }
        yield type.precision() <= REAL_DIGITS ? REAL : TEXT;
      }
      case BYTES -> "BLOB";
      default -> TEXT;
    };
  }

  Reader readerOf(Vector vector) {
    if (vector instanceof DictionaryVector shared) {
      return ofDictionary(shared);
    }
    Reader present = ofPresent(vector);
    boolean[] nulls = vector.nulls();
    return nulls == null ? present : row -> nulls[row] ? null : present.read(row);
  }

  @SuppressWarnings("ReferenceEquality")
  private Reader ofDictionary(DictionaryVector vector) {
    if (dictionary != vector.values()) {
      dictionary = vector.values();
      converted = new Object[vector.values().size()];
    }
    @Nullable Object[] known = converted;
    int[] ids = vector.ids();
    Reader values = readerOf(vector.values());
    return row -> {
      if (known[ids[row]] == null) {
        known[ids[row]] = values.read(ids[row]);
      }
      return known[ids[row]];
    };
  }

  private Reader ofPresent(Vector vector) {
    if (vector instanceof DoubleVector doubles) {
      double[] values = doubles.values();
      return row -> Double.isNaN(values[row]) ? NAN : values[row];
    }
    if (vector instanceof BytesVector bytes) {
      return type.kind() == Kind.BYTES ? bytes::bytes : bytes::text;
    }
    if (columnType(type).equals(TEXT)) {
      // SQLite's date functions need the minutes of an offset.
      return type.kind() == Kind.TIMESTAMPTZ
          ? row -> ValueText.of(type, vector, row) + ":00"
          : row -> ValueText.of(type, vector, row);
    }
    long[] values = ((LongVector) vector).values();
    if (columnType(type).equals(INTEGER)) {
      return row -> values[row];
    }
    // Both sides are exact, so the quotient is the double nearest to the decimal.
    double unit = Math.pow(10, type.scale());
    return row -> values[row] / unit;
  }
}
