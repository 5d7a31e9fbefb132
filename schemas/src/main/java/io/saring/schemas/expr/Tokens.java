package io.saring.schemas.expr;

import com.google.common.base.Ascii;
import io.saring.schemas.text.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, literals and signs of an expression, without its comments, and a place among them. */
final class Tokens {
  static final int MAX_LENGTH = 100_000;
  private static final Pattern TOKEN =
      Pattern.compile(
          "([\\s\\p{Z}]++|--[^\\n]*+|/\\*.*?\\*/)"
              + "|'(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\""
              + "|(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?"
              + "|[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+"
              + "|::|\\|\\||//|<>|[<>!=]=|->>?|\\*\\*|.",
          Pattern.DOTALL);

  private final List<String> all = new ArrayList<>();
  private int next;

  Tokens(String sql) {
    if (sql.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "the expression is longer than " + MAX_LENGTH + " characters. Split it up.");
    }
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.group().equals("'") || token.group().equals("\"")) {
        throw new IllegalArgumentException(
            "the quote at character " + token.end() + " is never closed. Add its closing quote.");
      }
      if (token.start(1) < 0) {
        all.add(token.group());
      }
    }
    if (all.isEmpty()) {
      throw new IllegalArgumentException("the expression is empty. Write one, such as total >= 0.");
    }
  }

  static boolean isWord(String token) {
    return token.startsWith("_") || (!token.isEmpty() && Character.isLetter(token.codePointAt(0)));
  }

  static boolean isString(String token) {
    return token.startsWith("'");
  }

  static boolean isName(String token) {
    return isWord(token) || token.startsWith("\"");
  }

  static boolean isNumber(String token) {
    int first = token.startsWith(".") ? 1 : 0;
    return token.length() > first && token.charAt(first) >= '0' && token.charAt(first) <= '9';
  }

  /** The content of a string or a name. */
  static String unquote(String token) {
    String quote = token.substring(0, 1);
    return isWord(token) || isNumber(token)
        ? token
        : token.substring(1, token.length() - 1).replace(quote + quote, quote);
  }

  /** How many tokens have been taken. */
  int taken() {
    return next;
  }

  /** The next token in lower case, or the empty string at the end. */
  String peek() {
    return peek(0);
  }

  String peek(int ahead) {
    int index = next + ahead;
    return index >= 0 && index < all.size() ? Ascii.toLowerCase(all.get(index)) : "";
  }

  String take() {
    if (next == all.size()) {
      throw unexpected(next);
    }
    return all.get(next++);
  }

  /** Takes the words if they all come next. */
  boolean skip(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!peek(i).equals(words[i])) {
        return false;
      }
    }
    next += words.length;
    return true;
  }

  IllegalArgumentException unexpected(int index) {
    String token = index < all.size() ? all.get(index) : "";
    String advice =
        switch (token) {
          case "^", "**" -> "For a power, use pow(x, y).";
          case "->", "->>" -> "For JSON, use json_extract_string(x, '$.name').";
          case "&", "|", "!" -> "For logic, use AND, OR and NOT.";
          case "" ->
              "Look for a missing operand, closing bracket or END, and put \"double quotes\" around a name that is an SQL keyword.";
          default ->
              "Put \"double quotes\" around a name that is an SQL keyword or has other characters than letters, digits and _, and parentheses around a comparison that is an operand.";
        };
    return new IllegalArgumentException(
        (token.isEmpty()
                ? "the expression ends too early. "
                : "unexpected " + ValueText.quote(token) + " in the expression. ")
            + advice);
  }
}
