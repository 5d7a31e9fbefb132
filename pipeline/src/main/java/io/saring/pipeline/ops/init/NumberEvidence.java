package io.saring.pipeline.ops.init;

import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Type;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether a column of text holds numbers, and how they are written. */
final class NumberEvidence {
  private static final Pattern CODE = Pattern.compile("0\\d.*|\\+\\d[\\d ]{6,}|\\d{16,}");
  private static final Pattern MONEY =
      words(
          "prices?|amount|total|subtotal|costs?|fees?|tax|balance|salary|revenue|discount|paid"
              + "|harga|biaya|saldo|diskon|pajak|gaji|nominal|bayar|ongkir|usd|eur|idr|rp");
  private static final Pattern NAMES_A_CODE =
      words(
          "phone|telephone|msisdn|tel|telp|telepon|no_?hp|zip|zipcode|post(al)?_?code|kode_?pos|nik|npwp");

  private final NumberStyle withPoint;
  private final NumberStyle withComma;
  private final Matcher code = CODE.matcher("");
  private String firstCode = "";
  private String firstMarked = "";

  NumberEvidence(Parsers parsers) {
    withPoint = new NumberStyle(parsers, NumberStyle.POINT);
    withComma = new NumberStyle(parsers, NumberStyle.COMMA);
  }

  static boolean isMoney(String column) {
    return MONEY.matcher(ColumnNames.words(column)).find();
  }

  void add(String text, long line) {
    withPoint.add(text, line);
    withComma.add(text, line);
    if (isNumeric() && firstCode.isEmpty() && code.reset(text).matches()) {
      firstCode = text;
    }
    if (firstMarked.isEmpty() && (text.indexOf('.') >= 0 || text.indexOf(',') >= 0)) {
      firstMarked = text;
    }
  }

  boolean isNumeric() {
    return withPoint.fit.isPerfect() || withComma.fit.isPerfect();
  }

  /** Whether the values are quantities that only a decimal comma, or only a point, explains. */
  boolean needs(boolean comma) {
    return firstCode.isEmpty() && style(comma).fit.isPerfect() && !style(!comma).fit.isPerfect();
  }

  /** Whether both decimal marks explain the values, and differently. */
  boolean isAmbiguous() {
    return withPoint.fit.isPerfect() && withComma.fit.isPerfect() && !firstMarked.isEmpty();
  }

  boolean isGrouped(boolean comma) {
    return firstCode.isEmpty() && style(comma).fit.isPerfect() && style(comma).isGrouped();
  }

  /** The type of a column that {@link #isNumeric}. */
  Guess decide(String column, Habits habits) {
    NumberStyle style = style(habits.decimalComma());
    String example = ValueText.quote(firstMarked);
    if (!firstCode.isEmpty()) {
      return Guess.of(Type.STRING)
          .saying("Text, because " + ValueText.quote(firstCode) + " is a code, not a quantity.");
    }
    if (style.hasOnlyIntegers() && NAMES_A_CODE.matcher(ColumnNames.words(column)).find()) {
      return Guess.of(Type.STRING).saying("Text, because its name suggests a code.");
    }
    if (isAmbiguous() && !habits.markIsKnown()) {
      return Guess.undecided(
          example
              + " may have a decimal mark or a thousands mark. Set source.locale, such as en-US or id-ID, and a number type.");
    }
    if (!style.fit.isPerfect() || (style.isGrouped() && habits.locale() == null)) {
      return Guess.undecided(
          "these numbers need another source.locale than the rest of the file is read with.");
    }
    Guess guess =
        style
            .type(isMoney(column))
            .map(Guess::of)
            .orElse(Guess.of(Type.STRING).saying("Text, because no number type has the digits."));
    return isAmbiguous()
        ? guess.saying(Draft.check(example + " is read with the decimal mark of other columns."))
        : guess;
  }

  Optional<Guess> nearMiss() {
    return withPoint.fit.nearMiss("numbers").or(() -> withComma.fit.nearMiss("numbers"));
  }

  private NumberStyle style(boolean comma) {
    return comma ? withComma : withPoint;
  }

  private static Pattern words(String choices) {
    return Pattern.compile("(^|_)(" + choices + ")(_|$)");
  }
}
