package io.saring.pipeline.ops.init;

import com.google.common.base.CharMatcher;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** A column's values read as numbers with one decimal mark, and the digits that they then need. */
final class NumberStyle {
  static final Locale POINT = Locale.US;
  static final Locale COMMA = Locale.forLanguageTag("id-ID");

  /** A double keeps any number of up to this many digits. */
  static final int SAFE_DIGITS = 15;

  private static final int CENTS = 2;
  private static final int ROOM_TO_GROW = 4;
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher SIGN = CharMatcher.anyOf("+-\u2212");

  final Fit fit;
  private final char point;
  private final Predicate<String> isLong;
  private int wholeDigits;
  private int scale;
  private boolean isGrouped;
  private boolean isFloating;
  private boolean exceedsLong;
  private boolean exceedsDouble;

  NumberStyle(Parsers parsers, Locale locale) {
    point = locale.equals(POINT) ? '.' : ',';
    isLong = parsers.of(Type.LONG, locale);
    Predicate<String> isDouble = parsers.of(Type.DOUBLE, locale);
    fit = new Fit(text -> isWhole(text) || isDouble.test(text));
  }

  void add(String text, long line) {
    if (!fit.add(text, line)) {
      return;
    }
    int whole = 0;
    int decimals = -1;
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (DIGIT.matches(letter)) {
        whole += decimals < 0 ? 1 : 0;
        decimals += decimals < 0 ? 0 : 1;
      } else if (letter == point) {
        decimals = 0;
      } else if (Character.isLetter(letter)) {
        isFloating = true;
        return;
      } else {
        isGrouped |= !SIGN.matches(letter);
      }
    }
    wholeDigits = Math.max(wholeDigits, whole);
    scale = Math.max(scale, decimals);
    exceedsLong |= whole > Type.MAX_LONG_DIGITS && !isLong.test(text);
    if (!exceedsDouble && whole + decimals > SAFE_DIGITS) {
      exceedsDouble = !survivesAsDouble(DIGIT.retainFrom(text), Math.max(0, decimals));
    }
  }

  boolean isGrouped() {
    return isGrouped;
  }

  boolean hasOnlyIntegers() {
    return scale == 0 && !isFloating;
  }

  /** The type that holds every value, if there is one. */
  Optional<Type> type(boolean isMoney) {
    boolean suitsDouble = wholeDigits <= SAFE_DIGITS && !exceedsDouble;
    if (isFloating) {
      return suitsDouble ? Optional.of(Type.DOUBLE) : Optional.empty();
    }
    if (scale == 0 && !exceedsLong) {
      return Optional.of(Type.LONG);
    }
    if (scale > CENTS && !isMoney && suitsDouble) {
      return Optional.of(Type.DOUBLE);
    }
    int decimals = scale == 0 ? 0 : Math.max(scale, CENTS);
    int digits = wholeDigits + decimals;
    int precision =
        digits + ROOM_TO_GROW <= Type.MAX_LONG_DIGITS
            ? Type.MAX_LONG_DIGITS
            : Type.MAX_DECIMAL_DIGITS;
    return digits <= precision ? Optional.of(Type.decimal(precision, decimals)) : Optional.empty();
  }

  private static boolean isWhole(String text) {
    int first = text.startsWith("-") ? 1 : 0;
    return text.length() > first && DIGIT.negate().indexIn(text, first) < 0;
  }

  private static boolean survivesAsDouble(String digits, int decimals) {
    if (digits.length() > 2 * Type.MAX_DECIMAL_DIGITS) {
      return false;
    }
    BigDecimal written = new BigDecimal(digits).movePointLeft(decimals).stripTrailingZeros();
    BigDecimal stored = new BigDecimal(written.doubleValue());
    return stored.round(new MathContext(written.precision())).compareTo(written) == 0;
  }
}
