package io.saring.schemas.expr;

import io.saring.schemas.expr.Syntax.Form;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Names;
import io.saring.schemas.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Resolves the names and types of an expression, and picks the code for each operation. */
final class Binder {
  record Bound(Node root, List<Integer> columns) {}

  private final Scope scope;
  private final Map<Integer, Integer> columnsByPosition = new TreeMap<>();

  private Binder(Scope scope) {
    this.scope = scope;
  }

  static Bound bind(String sql, Scope scope) {
    Binder binder = new Binder(scope);
    Node root = binder.node(Outline.parse(sql));
    return new Bound(root, binder.columnsByPosition.values().stream().distinct().toList());
  }

  /** The index of the field with exactly the name, or else with the name in another case, or -1. */
  static int indexOf(String name, List<Field> fields) {
    int found = -1;
    for (int i = fields.size() - 1; i >= 0; i--) {
      if (fields.get(i).name().equals(name)) {
        return i;
      }
      found = fields.get(i).name().equalsIgnoreCase(name) ? i : found;
    }
    return found;
  }

  static IllegalArgumentException unknown(String what, String name, Collection<String> valid) {
    return new IllegalArgumentException(
        "unknown " + what + " " + ValueText.quote(name) + ". " + Names.suggest(name, valid));
  }

  private Node node(Syntax syntax) {
    String text = syntax.text();
    return switch (syntax.form()) {
      case COLUMN -> column(syntax);
      case NUMBER -> Literals.number(text);
      case STRING, MEMBER -> Literals.string(text);
      case KEYWORD ->
          text.equals("null")
              ? Literals.untypedNull()
              : Literals.whole(Type.BOOLEAN, text.equals("true") ? 1 : 0);
      case INTERVAL ->
          throw new IllegalArgumentException(
              "an INTERVAL can only be added to or subtracted from a date, a time or a timestamp.");
      case CAST -> Casts.cast(node(syntax.operands().get(0)), Literals.type(text), scope.zone());
      case TRY_CAST ->
          Casts.tryCast(node(syntax.operands().get(0)), Literals.type(text), scope.zone());
      case OPERATOR -> operator(syntax);
      case FUNCTION, REVERSED_FUNCTION -> {
        Functions.requireKnown(text);
        yield Functions.bind(arguments(syntax));
      }
    };
  }

  private Node column(Syntax name) {
    int index = indexOf(name.text(), scope.columns());
    if (index < 0) {
      Functions.refuseIfChanging(name.text());
      throw unknown("column", name.text(), scope.columns().stream().map(Field::name).toList());
    }
    columnsByPosition.put(name.position(), index);
    return new Node.Column(scope.columns().get(index).type(), index);
  }

  private Node operator(Syntax syntax) {
    String name = syntax.text();
    List<Syntax> operands = syntax.operands();
    boolean plus = name.equals("+");
    if ((plus || name.equals("-")) && operands.get(1).form() == Form.INTERVAL) {
      return Interval.parse(operands.get(1).text(), !plus)
          .addTo(node(operands.get(0)), scope.zone());
    }
    if (plus && operands.get(0).form() == Form.INTERVAL) {
      return Interval.parse(operands.get(0).text(), false)
          .addTo(node(operands.get(1)), scope.zone());
    }
    Arguments arguments = arguments(syntax);
    return switch (name) {
      case "+", "-", "*", "/", "//", "%" -> Arithmetic.bind(arguments);
      case "unary +", "unary -" -> Arithmetic.signed(arguments);
      case "and", "or" -> Logic.connect(arguments);
      case "not" -> Logic.not(arguments);
      case "is null", "is true", "is false" -> Logic.test(arguments);
      case "between" -> Comparison.between(arguments);
      case "in" -> Membership.bind(arguments);
      case "like", "ilike" -> Like.bind(arguments);
      case "case", "case when" -> Choices.bind(arguments);
      case "||" -> TextFunctions.bind(arguments);
      case "[]" -> NestedFunctions.item(arguments);
      default -> Comparison.bind(arguments);
    };
  }

  private Arguments arguments(Syntax syntax) {
    List<Node> nodes = new ArrayList<>();
    for (Syntax operand : syntax.operands()) {
      nodes.add(node(operand));
    }
    return new Arguments(syntax.text(), nodes, scope.zone());
  }
}
