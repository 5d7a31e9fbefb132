package io.saring.transforms.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.text.Spelling;
import io.saring.schemas.text.TextParser;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns cells into values of one type. */
final class ValueDecoder {
  private final Type type;
  private final boolean isCsv;
  private final byte[][] nullWords;
  private final TextParser ofText;
  private final TextParser ofNumbers;
  private final Unescaper unescaper = new Unescaper();

  /** Whether a cell of plain text, or a JSON number, goes to its parser with no more ado. */
  private final boolean textIsDirect;

  private final boolean numberIsDirect;

  ValueDecoder(Type type, Spelling spelling, List<String> nulls, boolean isCsv) {
    this.type = type;
    this.isCsv = isCsv;
    nullWords = nulls.stream().map(word -> word.getBytes(UTF_8)).toArray(byte[][]::new);

    ofText = TextParser.of(type, spelling);
    ofNumbers = isCsv ? ofText : TextParser.of(type, spelling.ofBareNumbers());
    textIsDirect = nulls.isEmpty() && (isCsv || type.kind() != Kind.JSON);
    numberIsDirect = nulls.isEmpty() && type.kind() != Kind.BYTES;
  }

  /** Whether a cell counts as not there. Writers that quote everything write "" for nothing. */
  boolean isAbsent(byte[] text, long cell) {
    return cell == Cell.ABSENT
        || (isCsv
            && type.kind() != Kind.STRING
            && (Cell.start(cell) == Cell.end(cell) || text[Cell.start(cell)] <= ' ')
            && CsvScanner.isBlank(text, cell));
  }

  /** Appends the value of a cell that is there and returns null, or returns its problem. */
  @Nullable String add(byte[] text, long cell, VectorBuilder out) {
    int kind = Cell.kind(cell);
    if (kind == Cell.TEXT && textIsDirect) {
      return ofText.parse(text, Cell.start(cell), Cell.end(cell), out);
    }
    if (kind == Cell.NUMBER && numberIsDirect) {
      return ofNumbers.parse(text, Cell.start(cell), Cell.end(cell), out);
    }
    return addOther(text, cell, kind, out);
  }

  /** A cell's text for a message. */
  String quote(byte[] text, long cell) {
    unescaper.read(text, cell);
    return ValueText.quote(unescaper.bytes, unescaper.from, unescaper.to);
  }

  private @Nullable String addOther(byte[] text, long cell, int kind, VectorBuilder out) {
    unescaper.read(text, cell);
    if (kind == Cell.NULL || isNullWord()) {
      out.addNull();
      return null;
    }
    boolean isString = kind == Cell.TEXT || kind == Cell.ESCAPED || kind == Cell.DOUBLED;
    if (type.kind() == Kind.JSON && !isCsv) {
      // The scanner has checked it, and it is kept as written.
      return TextParser.of(Type.STRING, Spelling.standard(null))
          .parse(text, Cell.start(cell) - (isString ? 1 : 0), JsonTokens.after(cell), out);
    }
    if (kind == Cell.COMPOSITE) {
      return "is an object or an array, not a " + type + "; use the type json, or a path in from";
    }
    if (unescaper.broken) {
      return "has half of a surrogate pair, which is no character";
    }
    if (!isString && type.kind() == Kind.BYTES) {
      return "is not a string of base64";
    }
    return (isString ? ofText : ofNumbers)
        .parse(unescaper.bytes, unescaper.from, unescaper.to, out);
  }

  private boolean isNullWord() {
    int from = unescaper.from;
    int to = unescaper.to;
    while (type.kind() != Kind.STRING && from < to && unescaper.bytes[from] == ' ') {
      from++;
    }
    while (type.kind() != Kind.STRING && from < to && unescaper.bytes[to - 1] == ' ') {
      to--;
    }
    for (byte[] word : nullWords) {
      if (word.length == to - from
          && Arrays.equals(word, 0, word.length, unescaper.bytes, from, to)) {
        return true;
      }
    }
    return false;
  }
}
