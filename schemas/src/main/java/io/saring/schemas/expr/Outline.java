package io.saring.schemas.expr;

import com.google.common.base.Ascii;
import io.saring.schemas.expr.Syntax.Form;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/**
 * An expression reduced to its operators and brackets. Each name, literal and type becomes a
 * number, so that JSqlParser's hundreds of keywords and other dialects' spellings never apply.
 */
final class Outline {
  static final int MAX_BRACKETS = 50;
  private static final Pattern STARTS_OPERAND =
      Pattern.compile("(f?\\d|\\(|cas[et]|try_cast|null|true|false).*");
  private static final Pattern ENDS_OPERAND = Pattern.compile(".*([\\d)\\]']|end|null|true|false)");

  /** An open bracket or CASE, and for a function the leaf that names it. */
  private record Opening(String word, int leaf) {}

  private final Tokens tokens;
  private final List<Syntax> leaves = new ArrayList<>();
  private final Deque<Opening> openings = new ArrayDeque<>();

  /** Line n of the text stands for the token at index n of this list. */
  private final List<Integer> lineTokens = new ArrayList<>();

  private final StringBuilder text = new StringBuilder();
  private boolean afterOperand;

  private Outline(String sql) {
    tokens = new Tokens(sql);
    while (!tokens.peek().isEmpty()) {
      lineTokens.add(tokens.taken());
      // Without the space, JSqlParser takes a line of just "/" for the end of a statement.
      text.append(' ').append(inTurn(next())).append('\n');
    }
    if (!openings.isEmpty()) {
      throw unexpected(Integer.MAX_VALUE);
    }
  }

  static Syntax parse(String sql) {
    Outline outline = new Outline(sql);
    // Loading JSqlParser takes longer than many a small run's work.
    return outline.lineTokens.size() == 1 && outline.text().equals(" 0\n")
        ? outline.leaf(0)
        : SqlParser.parse(outline);
  }

  String text() {
    return text.toString();
  }

  Syntax leaf(int number) {
    return leaves.get(number);
  }

  /** The error for a line of the text, counted from 1. */
  IllegalArgumentException unexpected(int line) {
    return tokens.unexpected(line <= lineTokens.size() ? lineTokens.get(line - 1) : tokens.taken());
  }

  /**
   * Operands and operators must alternate, or JSqlParser finds another dialect's syntax in them.
   */
  private String inTurn(String piece) {
    if (piece.equals("not")) {
      return piece;
    }
    boolean fitsAnywhere =
        piece.equals("+")
            || piece.equals("-")
            || piece.equals("distinct from")
            || (piece.equals(")") && tokens.peek(-2).equals("(") && Tokens.isWord(tokens.peek(-3)));
    require(fitsAnywhere || STARTS_OPERAND.matcher(piece).matches() != afterOperand, piece);
    afterOperand = ENDS_OPERAND.matcher(piece).matches();
    return piece;
  }

  private String next() {
    String before = tokens.peek(-1);
    String word = tokens.peek();
    String token = tokens.take();
    // JSqlParser takes a comparison within CASE or CAST only if it is in parentheses.
    return switch (word) {
      case "+",
          "-",
          "*",
          "/",
          "%",
          "||",
          "=",
          "<",
          ">",
          "<=",
          ">=",
          "<>",
          "!=",
          ",",
          "and",
          "or",
          "between",
          "is",
          "like",
          "ilike",
          "null",
          "true",
          "false" ->
          word;
      case "not" -> require(!before.equals("not") || !tokens.peek().equals("not"), word);
      case "distinct" -> require(tokens.skip("from"), "distinct from");
      case "==" -> "=";
      case "//" -> "div";
      case "(", "[" -> open(word, word);
      case ")" -> close(word, "(", "substring", "substring from", "position", "trim");
      case "]" -> close(word, "[");
      case "." ->
          require(Tokens.isName(tokens.peek()), "[")
              + add(Form.MEMBER, Tokens.unquote(tokens.take()))
              + "]";
      case "::" -> "::t" + add(Form.CAST, type());
      case "case" -> open(word, tokens.skip("when") ? "case when (" : "case (");
      case "when", "then", "else" -> require(within("case"), ") " + word + " (");
      case "end" -> close(") end", "case");
      case "as" ->
          close(") as t" + add(Form.CAST, type()), "cast") + require(tokens.skip(")"), ")");
      case "in" -> within("position") ? reverse() : require(tokens.peek().equals("("), word);
      case "from" ->
          within("trim") ? reverse() : close(",", "substring") + open("substring from", "");
      case "for" -> close(",", "substring from") + open("(", "");
      default -> Tokens.isWord(token) ? word(word, token) : Integer.toString(literalOrName(token));
    };
  }

  private int literalOrName(String token) {
    if (!Tokens.isName(token) && !Tokens.isString(token) && !Tokens.isNumber(token)) {
      throw unexpectedHere();
    }
    Form form =
        Tokens.isName(token) ? Form.COLUMN : Tokens.isString(token) ? Form.STRING : Form.NUMBER;
    return add(form, Tokens.unquote(token));
  }

  private String word(String word, String token) {
    if (word.equals("interval")
        && (Tokens.isString(tokens.peek()) || Tokens.isNumber(tokens.peek()))) {
      String amount = Tokens.unquote(tokens.take());
      String unit = DatePart.find(tokens.peek()) == null ? "" : " " + tokens.take();
      return Integer.toString(add(Form.INTERVAL, amount + unit));
    }
    if (tokens.skip("(")) {
      return function(word);
    }
    if (word.equals("escape") && Tokens.isString(tokens.peek())) {
      return "escape '" + literalOrName(tokens.take()) + "'";
    }
    String type = word.equals("timestamp") ? zoned(word) : word;
    if (Tokens.isString(tokens.peek())) {
      return "(" + literalOrName(tokens.take()) + "::t" + add(Form.CAST, type) + ")";
    }
    return require(type.equals(word), Integer.toString(literalOrName(token)));
  }

  private String function(String word) {
    String name = word;
    String opening = "(";
    String firstOperand = "";
    switch (word) {
      case "cast", "try_cast" -> {
        return open("cast", word + "((");
      }
      case "extract" -> {
        name = "date_part";
        require(Tokens.isName(tokens.peek()) || Tokens.isString(tokens.peek()), "");
        firstOperand =
            add(Form.STRING, Tokens.unquote(tokens.take())) + require(tokens.skip("from"), ",");
      }
      case "trim" -> {
        name = tokens.skip("leading") ? "ltrim" : tokens.skip("trailing") ? "rtrim" : word;
        tokens.skip("both");
        opening = tokens.skip("from") ? "(" : word;
      }
      case "substring", "position" -> opening = word;
      default -> {}
    }
    int leaf = add(Form.FUNCTION, name);
    return open(opening, "f" + leaf + "(" + firstOperand);
  }

  private String type() {
    require(Tokens.isWord(tokens.peek()), "");
    String name = Ascii.toLowerCase(tokens.take());
    tokens.skip("precision");
    StringBuilder digits = new StringBuilder();
    for (boolean more = tokens.peek().equals("("); more; more = !tokens.peek(-1).equals(")")) {
      digits.append(tokens.take());
    }
    String type = zoned(name) + digits;
    if (tokens.peek().equals("[") || tokens.peek().equals(".")) {
      throw tokens.unexpected(tokens.taken());
    }
    return type;
  }

  private String zoned(String type) {
    tokens.skip("without", "time", "zone");
    return tokens.skip("with", "time", "zone") ? type + "tz" : type;
  }

  private int add(Form form, String content) {
    leaves.add(new Syntax(form, content, List.of(), leaves.size()));
    return leaves.size() - 1;
  }

  private String open(String word, String outline) {
    if (openings.size() == MAX_BRACKETS) {
      throw new IllegalArgumentException(
          "the expression nests more than " + MAX_BRACKETS + " brackets and CASEs. Split it up.");
    }
    openings.push(new Opening(word, leaves.size() - 1));
    return outline;
  }

  private boolean within(String word) {
    return !openings.isEmpty() && openings.element().word().equals(word);
  }

  private String close(String outline, String... words) {
    return require(!openings.isEmpty() && List.of(words).contains(openings.pop().word()), outline);
  }

  private String reverse() {
    int function = openings.pop().leaf();
    leaves.set(function, Syntax.of(Form.REVERSED_FUNCTION, leaf(function).text(), List.of()));
    return open("(", ",");
  }

  private String require(boolean wellFormed, String outline) {
    if (!wellFormed) {
      throw unexpectedHere();
    }
    return outline;
  }

  private IllegalArgumentException unexpectedHere() {
    return unexpected(lineTokens.size());
  }
}
