package io.saring.schemas.text;

import com.google.common.base.CharMatcher;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a number as people write it into the plain form: sign, digits, point and exponent. */
final class Numerals {
  private static final int LONGEST = 1100;
  private static final Pattern PLAIN =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,5})?");
  private static final Pattern SOME_LOCALE =
      Pattern.compile("[+-]?\\d[\\d.,' \\u00A0\\u202F\\u2019]*\\d");

  private final @Nullable Locale locale;
  private final char point;
  private final Pattern grouped;
  private final CharMatcher groupMarks;

  Numerals(@Nullable Locale locale) {
    this.locale = locale;
    DecimalFormatSymbols symbols =
        DecimalFormatSymbols.getInstance(locale == null ? Locale.ROOT : locale);
    point = symbols.getDecimalSeparator();
    // A space or an apostrophe between thousands can mean nothing else, whatever the locale.
    String marks = symbols.getGroupingSeparator() + " \u00A0\u202F'\u2019";
    groupMarks = CharMatcher.anyOf(marks);
    String mark = "[" + marks + "]";
    String lakhs =
        locale != null && locale.getCountry().equals("IN") ? "(" + mark + "\\d{2})*" : "";
    grouped =
        Pattern.compile(
            "[+-]?[1-9]\\d{0,2}" + lakhs + "(" + mark + "\\d{3})+([" + point + "]\\d*)?");
  }

  char point() {
    return point;
  }

  String plain(String written) throws Unfit {
    if (written.length() > LONGEST) {
      throw new Unfit("is far too long for a number");
    }
    String text = written.replace('\u2212', '-');
    if (locale != null && grouped.matcher(text).matches()) {
      text = groupMarks.removeFrom(text);
    }
    String plain = text.replace(point, '.');
    if ((point == '.' || text.indexOf('.') < 0) && PLAIN.matcher(plain).matches()) {
      return plain;
    }
    if (!SOME_LOCALE.matcher(text).matches()) {
      throw new Unfit(
          "is not a number"
              + (text.matches("(?i)#?n/?a|null|none|nan|-|\\\\N")
                  ? "; if it means no value, list it in source.nulls"
                  : ""));
    }
    throw new Unfit(
        locale == null
            ? "has a decimal comma or grouped digits; set source.locale, such as en-US or id-ID"
            : "is not a number as source.locale " + locale.toLanguageTag() + " writes it");
  }
}
