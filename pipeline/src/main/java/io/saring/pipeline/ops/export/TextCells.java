package io.saring.pipeline.ops.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.LongMath;
import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;

/** Writes values as {@link ValueText} spells them, the common types without making a string. */
final class TextCells {
  private static final int CACHED_DAYS = 1 << 12;
  private static final long SECONDS_PER_DAY = 86_400;

  private final Dialect dialect;
  private final long[] days = new long[CACHED_DAYS];
  private final byte[][] dayTexts = new byte[CACHED_DAYS][];

  TextCells(Dialect dialect) {
    this.dialect = dialect;
  }

  Cell of(Type type, Vector vector, TextBuffer out) {
    if (vector instanceof DictionaryVector dictionary) {
      return dictionary.values().size() * 2L <= dictionary.size()
          ? spelledOnce(type, dictionary, out)
          : of(type, dictionary.flat(), out);
    }
    Cell present = present(type, vector, out);
    boolean[] nulls = vector.nulls();
    if (nulls == null) {
      return present;
    }
    return row -> {
      if (nulls[row]) {
        dialect.putNull(out);
      } else {
        present.write(row);
      }
    };
  }

  private Cell spelledOnce(Type type, DictionaryVector dictionary, TextBuffer out) {
    TextBuffer spelled = new TextBuffer();
    Cell values = of(type, dictionary.values(), spelled);
    int[] bounds = new int[dictionary.values().size() + 1];
    for (int id = 1; id < bounds.length; id++) {
      values.write(id - 1);
      bounds[id] = spelled.size();
    }
    byte[] texts = spelled.array();
    int[] ids = dictionary.ids();
    return row -> out.put(texts, bounds[ids[row]], bounds[ids[row] + 1]);
  }

  private Cell present(Type type, Vector vector, TextBuffer out) {
    if (vector instanceof BytesVector text && type.kind() == Kind.STRING) {
      return row -> dialect.putText(text.data(), text.starts()[row], text.ends()[row], out);
    }
    if (!(vector instanceof LongVector longs)) {
      return row -> dialect.putOther(type, vector, row, out);
    }
    long[] values = longs.values();
    return switch (type.kind()) {
      case BOOLEAN -> {
        byte[] no = ValueText.ofLong(type, 0).getBytes(UTF_8);
        byte[] yes = ValueText.ofLong(type, 1).getBytes(UTF_8);
        yield row -> {
          byte[] word = values[row] == 0 ? no : yes;
          out.put(word, 0, word.length);
        };
      }
      case DATE -> quoted(row -> putDay(values[row], out), out);
      case TIME -> quoted(row -> putTime(type, values[row], out), out);
      case TIMESTAMP, TIMESTAMPTZ -> quoted(row -> putTimestamp(type, values[row], out), out);
      default ->
          type.scale() == 0 ? row -> out.putLong(values[row]) : decimals(values, type.scale(), out);
    };
  }

  private Cell quoted(Cell cell, TextBuffer out) {
    if (dialect == Dialect.CSV) {
      return cell;
    }
    return row -> {
      out.put('"');
      cell.write(row);
      out.put('"');
    };
  }

  private static Cell decimals(long[] values, int scale, TextBuffer out) {
    long unit = LongMath.pow(10, scale);
    return row -> {
      if (values[row] < 0) {
        out.put('-');
      }
      long size = Math.abs(values[row]);
      out.putLong(size / unit);
      out.put('.');
      out.putDigits(size % unit, scale);
    };
  }

  private void putDay(long day, TextBuffer out) {
    int slot = (int) day & (CACHED_DAYS - 1);
    if (dayTexts[slot] == null || days[slot] != day) {
      days[slot] = day;
      dayTexts[slot] = ValueText.ofLong(Type.DATE, day).getBytes(UTF_8);
    }
    out.put(dayTexts[slot], 0, dayTexts[slot].length);
  }

  private void putTimestamp(Type type, long value, TextBuffer out) {
    long unitsPerDay = SECONDS_PER_DAY * type.unitsPerSecond();
    long day = Math.floorDiv(value, unitsPerDay);
    putDay(day, out);
    out.put(' ');
    putTime(type, value - day * unitsPerDay, out);
    if (type.kind() == Kind.TIMESTAMPTZ) {
      out.put('+');
      out.putDigits(0, 2);
    }
  }

  private static void putTime(Type type, long units, TextBuffer out) {
    int seconds = (int) (units / type.unitsPerSecond());
    out.putDigits(seconds / 3600, 2);
    out.put(':');
    out.putDigits(seconds / 60 % 60, 2);
    out.put(':');
    out.putDigits(seconds % 60, 2);
    long fraction = units - seconds * type.unitsPerSecond();
    if (fraction != 0) {
      out.put('.');
      out.putDigits(fraction, type.precision());
      out.dropTrailingZeros();
    }
  }
}
