package io.saring.transforms.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.block.Words;
import io.saring.transforms.format.Limits;
import java.util.HexFormat;

/**
 * The grammar of JSON. Each method takes the position of a token and returns the position after it.
 * None checks for the end of the array: the text must close with a byte that no token passes, and
 * then a word of padding.
 */
final class JsonTokens {
  /** For text that closes with a line end. */
  static final JsonTokens ON_ONE_LINE = new JsonTokens(false);

  /** For text that closes with a zero byte, or has been checked before. */
  static final JsonTokens ACROSS_LINES = new JsonTokens(true);

  private static final long QUOTES = Words.repeat('"');
  private static final long BACKSLASHES = Words.repeat('\\');
  private static final long SPACES = Words.repeat(' ');
  private static final long ZEROS = Words.repeat('0');
  private static final long TRUE = word("true");
  private static final long FALSE = word("false");
  private static final long NULL = word("null");

  private final boolean acrossLines;

  private JsonTokens(boolean acrossLines) {
    this.acrossLines = acrossLines;
  }

  /** Checks the value at a position and returns its {@link Cell}. */
  long value(byte[] text, int at, int depth) throws MalformedJson {
    byte first = text[at];
    if (first == '"') {
      return string(text, at);
    }
    if ((first >= '0' && first <= '9') || first == '-') {
      return Cell.of(Cell.NUMBER, at, number(text, at));
    }
    return switch (first) {
      case '{', '[' -> Cell.of(Cell.COMPOSITE, at, composite(text, at, depth));
      case 't' -> literal(text, at, TRUE, 4, Cell.BOOLEAN);
      case 'f' -> literal(text, at, FALSE, 5, Cell.BOOLEAN);
      case 'n' -> literal(text, at, NULL, 4, Cell.NULL);
      case 'N', 'I' ->
          throw new MalformedJson("expected a JSON value (NaN and Infinity need quotes)", at);
      default -> throw new MalformedJson("expected a JSON value", at);
    };
  }

  /** The position after the value that a cell describes. */
  static int after(long cell) {
    // Both kinds of string, and no other kind, differ only in their lowest bit.
    return Cell.end(cell) + ((Cell.kind(cell) >>> 1) == (Cell.TEXT >>> 1) ? 1 : 0);
  }

  int spaces(byte[] text, int from) {
    int at = from;
    while (text[at] <= ' ' && isSpace(text[at])) {
      at++;
    }
    return at;
  }

  private boolean isSpace(byte letter) {
    return letter == ' ' || letter == '\t' || (acrossLines && TextWindow.isLineEnd(letter));
  }

  /** The cell of an object's key. */
  static long key(byte[] text, int at) throws MalformedJson {
    if (text[at] != '"') {
      throw new MalformedJson("expected a key in double quotes", at);
    }
    return string(text, at);
  }

  /** The position of the value that follows a key. */
  int afterKey(byte[] text, long key) throws MalformedJson {
    int at = spaces(text, after(key));
    if (text[at] != ':') {
      throw new MalformedJson("expected a colon", at);
    }
    return spaces(text, at + 1);
  }

  /**
   * From an opening bracket or the end of an item, the position of the next item, or the bitwise
   * complement of the position after the closing bracket.
   */
  int nextItem(byte[] text, int from, boolean isFirst, char close) throws MalformedJson {
    int at = spaces(text, isFirst ? from + 1 : from);
    if (text[at] == close) {
      return ~(at + 1);
    }
    if (isFirst) {
      return at;
    }
    if (text[at] != ',') {
      throw new MalformedJson("expected a comma or " + close, at);
    }
    return spaces(text, at + 1);
  }

  static void checkDepth(int depth, int at) throws MalformedJson {
    if (depth >= Limits.JSON_DEPTH) {
      throw new MalformedJson(
          "the JSON nests deeper than the limit of " + Limits.JSON_DEPTH + " levels", at);
    }
  }

  private int composite(byte[] text, int start, int depth) throws MalformedJson {
    checkDepth(depth, start);
    boolean isObject = text[start] == '{';
    char close = isObject ? '}' : ']';
    int at = nextItem(text, start, true, close);
    while (at >= 0) {
      long item = value(text, isObject ? afterKey(text, key(text, at)) : at, depth + 1);
      at = nextItem(text, after(item), false, close);
    }
    return ~at;
  }

  private static long string(byte[] text, int quote) throws MalformedJson {
    int kind = Cell.TEXT;
    int at = plainLetters(text, quote + 1);
    while (text[at] != '"') {
      kind = Cell.ESCAPED;
      at = plainLetters(text, escape(text, at));
    }
    return Cell.of(kind, quote + 1, at);
  }

  /** Within a string, the position of the next quote, backslash or control character. */
  static int plainLetters(byte[] text, int from) {
    for (int at = from; ; at += 8) {
      long word = Words.get(text, at);
      long marks =
          Words.equal(word, QUOTES) | Words.equal(word, BACKSLASHES) | Words.below(word, SPACES);
      if (marks != 0) {
        return at + Words.first(marks);
      }
    }
  }

  static int escape(byte[] text, int at) throws MalformedJson {
    if (text[at] != '\\') {
      throw new MalformedJson("a string holds a control character that is not escaped", at);
    }
    if (text[at + 1] != 'u') {
      if (Unescaper.ESCAPES.indexOf(text[at + 1]) < 0) {
        throw new MalformedJson("a backslash is followed by no JSON escape", at + 1);
      }
      return at + 2;
    }
    for (int digit = at + 2; digit < at + 6; digit++) {
      if (!HexFormat.isHexDigit(text[digit])) {
        throw new MalformedJson("a \\u escape needs four hexadecimal digits", digit);
      }
    }
    return at + 6;
  }

  private static int number(byte[] text, int start) throws MalformedJson {
    int first = text[start] == '-' ? start + 1 : start;
    int at = digits(text, first);
    if (text[first] == '0' && at > first + 1) {
      throw new MalformedJson("a JSON number cannot have a leading zero", first);
    }
    if (text[at] == '.') {
      at = digits(text, at + 1);
    }
    if ((text[at] | 0x20) == 'e') {
      at = digits(text, text[at + 1] == '-' || text[at + 1] == '+' ? at + 2 : at + 1);
    }
    return at;
  }

  private static int digits(byte[] text, int first) throws MalformedJson {
    int at = first;
    long marks;
    while ((marks = Words.aboveNine(Words.get(text, at) ^ ZEROS)) == 0) {
      at += 8;
    }
    at += Words.first(marks);
    if (at == first) {
      throw new MalformedJson("expected a digit", at);
    }
    return at;
  }

  private static long literal(byte[] text, int at, long word, int length, int kind)
      throws MalformedJson {
    long difference = Words.prefix(text, at, length) ^ word;
    if (difference != 0) {
      throw new MalformedJson("expected true, false or null", at + Words.first(difference));
    }
    return Cell.of(kind, at, at + length);
  }

  private static long word(String literal) {
    return Words.prefix(literal.getBytes(UTF_8), 0, literal.length());
  }
}
