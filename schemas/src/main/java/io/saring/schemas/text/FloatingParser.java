package io.saring.schemas.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.saring.schemas.block.DoubleBuilder;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Floats and doubles: the nearest value, unless that loses the number's size or a whole digit. */
final class FloatingParser implements TextParser {
  private final Type type;
  private final boolean single;
  private final Numerals numerals;

  /** Every whole number below this has an exact value. */
  private final double exactLimit;

  FloatingParser(Type type, Spelling spelling) {
    this.type = type;
    single = type.kind() == Kind.FLOAT;
    numerals = new Numerals(spelling.locale());
    exactLimit = single ? 0x1p24 : 0x1p53;
  }

  @Override
  public @Nullable String parse(byte[] text, int from, int to, VectorBuilder out) {
    try {
      double value = isShortAndPlain(text, from, to) ? nearest(text, from, to) : Double.NaN;
      ((DoubleBuilder) out)
          .add(Math.abs(value) < exactLimit ? value : read(Blanks.strip(text, from, to)));
      return null;
    } catch (Unfit e) {
      return e.problem();
    }
  }

  private boolean isShortAndPlain(byte[] text, int from, int to) {
    int first = from < to && text[from] == '-' ? from + 1 : from;
    int points = 0;
    for (int at = first; at < to; at++) {
      if (text[at] == '.') {
        points++;
      } else if (text[at] < '0' || text[at] > '9') {
        return false;
      }
    }
    return to - first > points && to - first < 32 && points <= (numerals.point() == '.' ? 1 : 0);
  }

  private double nearest(byte[] text, int from, int to) {
    return single
        ? JavaFloatParser.parseFloat(text, from, to - from)
        : JavaDoubleParser.parseDouble(text, from, to - from);
  }

  private double read(String text) throws Unfit {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> readFinite(numerals.plain(text));
    };
  }

  private double readFinite(String plain) throws Unfit {
    double value = nearest(plain.getBytes(UTF_8), 0, plain.length());
    BigDecimal written = new BigDecimal(plain);
    if (Double.isInfinite(value) || (value == 0 && written.signum() != 0)) {
      throw new Unfit("is out of range for " + type);
    }
    if (written.scale() == 0 && Math.abs(value) >= exactLimit) {
      String shortest =
          single ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
      if (written.compareTo(new BigDecimal(value)) != 0
          && written.compareTo(new BigDecimal(shortest)) != 0) {
        throw new Unfit("has more digits than a " + type + " holds; use long or decimal");
      }
    }
    return value;
  }
}
