package io.saring.pipeline.ops.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Finds the text that a spreadsheet would run rather than show. */
final class Formulas {
  /** Some spreadsheets trim a cell first, and East Asian ones take the full-width signs too. */
  private static final Pattern FORMULA =
      Pattern.compile("[\\t\\r\\n]|\\s*+[=+\\-@\uFF1D\uFF0B\uFF0D\uFF20]");

  private static final Pattern DASH_OR_NEGATIVE_NUMBER = Pattern.compile("-(\\d++(\\.\\d++)?)?");
  private static final byte FULL_WIDTH_LEAD = (byte) 0xEF;

  private Formulas() {}

  /** Takes UTF-8 that is not empty. */
  static boolean wouldRun(byte[] text, int from, int to) {
    byte first = text[from];
    boolean suspect =
        first < 0
            ? first == FULL_WIDTH_LEAD
            : first <= ' ' || first == '=' || first == '+' || first == '-' || first == '@';
    if (!suspect) {
      return false;
    }
    String cell = new String(text, from, to - from, UTF_8);
    return FORMULA.matcher(cell).lookingAt() && !DASH_OR_NEGATIVE_NUMBER.matcher(cell).matches();
  }
}
