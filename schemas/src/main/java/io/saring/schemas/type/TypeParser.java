package io.saring.schemas.type;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a type as a pipeline file spells it. */
public final class TypeParser {
  public static final int MAX_DEPTH = 32;
  private static final Pattern TOKEN =
      Pattern.compile("\\s*(\"(?:[^\"]|\"\")*+\"|[\\p{L}\\p{M}\\p{N}_]+|\\S)");
  private static final Pattern MEMBER = Pattern.compile("(?s)\".+\"|[\\p{L}\\p{M}\\p{N}_]+");
  private static final List<String> NAMES =
      Stream.of(Kind.values()).map(kind -> kind.name().toLowerCase(Locale.ROOT)).toList();
  private static final Map<String, String> SQL_NAMES =
      Map.of(
          "integer",
          "int",
          "bigint",
          "long",
          "varchar",
          "string",
          "text",
          "string",
          "numeric",
          "decimal",
          "datetime",
          "timestamp",
          "bool",
          "boolean",
          "array",
          "list",
          "real",
          "float",
          "binary",
          "bytes");

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();

  private TypeParser(String text) {
    this.text = text;
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group(1)));
  }

  /**
   * Parses a type.
   *
   * @throws IllegalArgumentException with a message for the file's author
   */
  public static Type parse(String text) {
    TypeParser parser = new TypeParser(text);
    Type type = parser.type(0);
    if (!parser.tokens.isEmpty()) {
      throw parser.expected("nothing more");
    }
    return type;
  }

  private Type type(int depth) {
    if (depth > MAX_DEPTH) {
      throw new IllegalArgumentException("a type may nest " + MAX_DEPTH + " levels deep at most.");
    }
    String name = next("a type").toLowerCase(Locale.ROOT);
    if (!NAMES.contains(name)) {
      throw new IllegalArgumentException(
          "unknown type \""
              + name
              + "\". "
              + Names.suggest(SQL_NAMES.getOrDefault(name, name), NAMES));
    }
    Kind kind = Kind.valueOf(name.toUpperCase(Locale.ROOT));
    return switch (kind) {
      case DECIMAL -> decimal();
      case TIME -> Type.TIME;
      case TIMESTAMP, TIMESTAMPTZ -> timestamp(kind);
      case LIST, MAP -> {
        expect("<");
        Type element = type(depth + 1);
        if (kind == Kind.MAP && skip(",")) {
          throw new IllegalArgumentException(
              "the keys of a map are always text. Name only its values, as in map<"
                  + type(depth + 1)
                  + ">.");
        }
        expect(">");
        yield kind == Kind.LIST ? Type.list(element) : Type.map(element);
      }
      case STRUCT -> struct(depth);
      default -> new Type(kind, 0, 0, List.of());
    };
  }

  private Type decimal() {
    if (!skip("(")) {
      throw new IllegalArgumentException(
          "decimal needs its digits and decimals, such as \"decimal(12,2)\".");
    }
    int precision = number();
    int scale = skip(",") ? number() : 0;
    expect(")");
    return Type.decimal(precision, scale);
  }

  private Type timestamp(Kind kind) {
    int digits = 6;
    if (skip("(")) {
      digits = number();
      expect(")");
    }
    if (digits != 6 && digits != 9) {
      throw new IllegalArgumentException(
          "a timestamp has 6 digits after the second, or 9 if written timestamp(9).");
    }
    return new Type(kind, digits, 0, List.of());
  }

  private Type struct(int depth) {
    expect("<");
    List<Field> members = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    do {
      if (!MEMBER.matcher(Objects.toString(tokens.peek(), "")).matches()) {
        throw expected("a member's name");
      }
      String name = tokens.remove();
      if (name.startsWith("\"")) {
        name = name.substring(1, name.length() - 1).replace("\"\"", "\"");
      }
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw new IllegalArgumentException("the struct has two members named \"" + name + "\".");
      }
      expect(":");
      members.add(Field.optional(name, type(depth + 1)));
    } while (skip(","));
    expect(">");
    return Type.struct(members);
  }

  private int number() {
    if (tokens.isEmpty() || !tokens.element().matches("[0-9]{1,4}")) {
      throw expected("a number");
    }
    return Integer.parseInt(tokens.remove());
  }

  private String next(String what) {
    if (tokens.isEmpty()) {
      throw expected(what);
    }
    return tokens.remove();
  }

  private boolean skip(String token) {
    return token.equals(tokens.peek()) && tokens.remove(token);
  }

  private void expect(String token) {
    if (!skip(token)) {
      throw expected("\"" + token + "\"");
    }
  }

  private IllegalArgumentException expected(String what) {
    return new IllegalArgumentException(
        "in the type \""
            + text
            + "\", expected "
            + what
            + " but found "
            + (tokens.isEmpty() ? "the end" : "\"" + tokens.peek() + "\"")
            + ".");
  }
}
