package io.saring.transforms.format.text;

import io.saring.schemas.block.ListBuilder;
import io.saring.schemas.block.StructBuilder;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.Limits;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a list, a map or a struct from a JSON value, or from text that holds one. */
abstract sealed class NestedDecoder extends ValueDecoder
    permits ListDecoder, MapDecoder, StructDecoder {
  static final JsonTokens TOKENS = JsonTokens.ACROSS_LINES;

  private static final int PADDING = 16;

  private final Nesting nesting;
  private byte[] copy = new byte[0];

  NestedDecoder(Type type, Nesting nesting, boolean isCsv) {
    super(type, nesting.nulls, isCsv);
    this.nesting = nesting;
  }

  /** Appends the checked JSON value that opens at a bracket. After a misfit, parts may be left. */
  abstract @Nullable Misfit addParts(byte[] text, int bracket, VectorBuilder out)
      throws MalformedJson;

  @Override
  final @Nullable Misfit add(byte[] text, long cell, VectorBuilder out) {
    if (isNull(text, cell)) {
      out.addNull();
      return null;
    }
    return Cell.isString(cell) ? addText(text, cell, out) : addValue(text, cell, out);
  }

  /** How many values a builder holds, at all depths. */
  static long values(Type type, VectorBuilder builder) {
    long count = builder.size();
    if (builder instanceof ListBuilder list) {
      count += values(type.element(), list.elements());
    } else if (builder instanceof StructBuilder struct) {
      for (int i = 0; i < type.fields().size(); i++) {
        count += values(type.fields().get(i).type(), struct.member(i));
      }
    }
    return count;
  }

  /** The values that one element adds at the least: itself, and the members of its structs. */
  static int weight(Type element) {
    return element.kind() == Kind.STRUCT
        ? 1 + element.fields().stream().mapToInt(member -> weight(member.type())).sum()
        : 1;
  }

  /** Counts an element against the limit for the column's value. */
  final void count(int weight, int position) throws MalformedJson {
    if (!nesting.admit(weight)) {
      throw new MalformedJson(Limits.TOO_MANY_NESTED_VALUES, position);
    }
  }

  private @Nullable Misfit addText(byte[] text, long cell, VectorBuilder out) {
    unescaper.read(text, cell);
    if (unescaper.broken) {
      return misfit(text, cell, HALF_A_PAIR);
    }
    int length = unescaper.to - unescaper.from;
    if (copy.length < length + PADDING) {
      copy = new byte[length + 64 * PADDING];
    }
    System.arraycopy(unescaper.bytes, unescaper.from, copy, 0, length);
    copy[length] = 0;
    try {
      long value = TOKENS.value(copy, TOKENS.spaces(copy, 0), 0);
      int end = TOKENS.spaces(copy, JsonTokens.after(value));
      if (end < length) {
        throw new MalformedJson("more follows the value", end);
      }
      if (isCsv && Cell.kind(value) == Cell.NULL) {
        out.addNull();
        return null;
      }
      return addValue(copy, value, out);
    } catch (MalformedJson e) {
      String fault =
          e.position() >= length
              ? "it ends too soon"
              : e.problem() + " at byte " + (e.position() + 1);
      return misfit(text, cell, wrongShape() + ": " + fault);
    }
  }

  private @Nullable Misfit addValue(byte[] text, long cell, VectorBuilder out) {
    if (Cell.kind(cell) != Cell.COMPOSITE
        || (text[Cell.start(cell)] == '[') != (type.kind() == Kind.LIST)) {
      return misfit(text, cell, wrongShape());
    }
    int rows = out.size();
    Misfit misfit;
    nesting.enter();
    try {
      misfit = addParts(text, Cell.start(cell), out);
    } catch (MalformedJson e) {
      misfit = new Misfit("", e.problem());
    }
    nesting.leave();
    if (misfit != null) {
      out.truncate(rows);
    }
    return misfit;
  }

  private String wrongShape() {
    return "is not a JSON "
        + (type.kind() == Kind.LIST ? "array" : "object")
        + ", which a "
        + type.kind().name().toLowerCase(Locale.ROOT)
        + " needs";
  }
}
