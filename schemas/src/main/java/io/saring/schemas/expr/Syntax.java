package io.saring.schemas.expr;

import java.util.List;

/**
 * An expression as written, before names and types are resolved.
 *
 * @param text a leaf's content, a cast's type, or a function's or operator's name in lower case
 * @param position for a leaf, its rank in the source text
 */
record Syntax(Form form, String text, List<Syntax> operands, int position) {
  enum Form {
    COLUMN,
    MEMBER,
    NUMBER,
    STRING,
    /** NULL, TRUE or FALSE. */
    KEYWORD,
    INTERVAL,
    CAST,
    TRY_CAST,
    OPERATOR,
    FUNCTION,
    /** A function whose keyword form lists its operands backwards: {@code position(a IN b)}. */
    REVERSED_FUNCTION
  }

  static Syntax of(Form form, String text, List<Syntax> operands) {
    return new Syntax(form, text, operands, 0);
  }
}
