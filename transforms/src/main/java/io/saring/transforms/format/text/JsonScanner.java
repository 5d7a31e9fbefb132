package io.saring.transforms.format.text;

import io.saring.schemas.block.Words;
import io.saring.transforms.format.Limits;
import org.jspecify.annotations.Nullable;

/** Scans JSON Lines: checks all of each line, and notes the values that the contract reads. */
final class JsonScanner extends RecordScanner {
  private static final long BYTE_ORDER_MARK = 0xBFBBEF;

  private final InputFields fields;
  private final KeyGuesser root;
  private long line;
  private long[] cells = new long[0];
  private int firstCell;

  JsonScanner(TextWindow window, long firstLine, InputFields fields) {
    super(window);
    this.fields = fields;
    line = firstLine;
    root = new KeyGuesser(FieldTree.of(fields), this::noteUnknown);
  }

  @Override
  long line() {
    return line;
  }

  @Override
  void skip() {
    endLine(window.lineEnd(window.position));
  }

  @Override
  boolean scan(long[] into, int first) {
    if (cells != into) {
      cells = into;
    }
    firstCell = first;
    problem = null;
    byte[] text = window.bytes;
    int start = window.position;
    int at = start;
    if (text[at] != '{') {
      // Files joined end to end keep their byte-order marks.
      at = JsonTokens.spaces(text, Words.prefix(text, at, 3) == BYTE_ORDER_MARK ? at + 3 : at);
      if (TextWindow.isLineEnd(text[at])) {
        endLine(at);
        return false;
      }
    }
    endLine(text[at] == '{' ? record(text, start, at) : notAnObject(text, at));
    if (recordEnd - start > Limits.RECORD_BYTES) {
      problem = Limits.RECORD_TOO_LONG;
    }
    return true;
  }

  private void endLine(int lineEnd) {
    recordEnd = lineEnd;
    window.position = window.afterLineEnd(lineEnd);
    line++;
  }

  private int notAnObject(byte[] text, int at) {
    problem =
        "the line is not a JSON object"
            + switch (text[at]) {
              case '[' -> "; if the file is one JSON document, set source.format to json";
              case 0 -> "; if the file is UTF-16, set source.encoding to UTF-16LE or UTF-16BE";
              default -> "";
            };
    return window.lineEnd(at);
  }

  private int record(byte[] text, int start, int brace) {
    try {
      int end = JsonTokens.spaces(text, object(text, brace, root, 0, 0));
      if (TextWindow.isLineEnd(text[end])) {
        return end;
      }
      throw new MalformedJson("more follows the JSON object", end);
    } catch (MalformedJson e) {
      problem = e.describe(text, start);
      return window.lineEnd(start);
    }
  }

  private int object(byte[] text, int brace, KeyGuesser keys, int looseness, int depth)
      throws MalformedJson {
    KeyGuesser.Key previous = keys.start;
    int at = brace;
    while (true) {
      KeyGuesser.Key key = previous.next;
      if (key == null || !key.isAt(text, at)) {
        int name = JsonTokens.nextItem(text, at, at == brace, '}');
        if (name < 0) {
          return ~name;
        }
        key = learn(text, at, name, keys, previous);
      }
      at =
          value(
              text,
              JsonTokens.spaces(text, at + key.length),
              key.field,
              key.inner,
              Math.max(looseness, key.looseness),
              depth + 1);
      previous = key;
    }
  }

  private KeyGuesser.Key learn(
      byte[] text, int from, int name, KeyGuesser keys, KeyGuesser.Key previous)
      throws MalformedJson {
    long cell = JsonTokens.key(text, name);
    KeyGuesser.Key key = keys.learn(previous, text, from, JsonTokens.afterKey(text, cell), cell);
    if (key.field != FieldTree.NO_FIELD) {
      fieldsFound.set(key.field);
    }
    return key;
  }

  private int array(byte[] text, int bracket, KeyGuesser keys, int looseness, int depth)
      throws MalformedJson {
    int at = JsonTokens.nextItem(text, bracket, true, ']');
    for (int index = 0; at >= 0; index++) {
      FieldTree item = keys.tree.indexes.get(index);
      int field = item == null ? FieldTree.NO_FIELD : item.field;
      if (field != FieldTree.NO_FIELD) {
        fieldsFound.set(field);
      }
      at =
          JsonTokens.nextItem(
              text,
              value(text, at, field, item == null ? null : keys.inside(item), looseness, depth + 1),
              false,
              ']');
    }
    return ~at;
  }

  private int value(
      byte[] text, int at, int field, @Nullable KeyGuesser inner, int looseness, int depth)
      throws MalformedJson {
    long cell =
        inner == null
            ? JsonTokens.value(text, at, depth)
            : descend(text, at, inner, looseness, depth);
    if (field != FieldTree.NO_FIELD) {
      long earlier = cells[firstCell + field];
      if (earlier == 0 || isCloser(looseness, earlier, field, at)) {
        cells[firstCell + field] = Cell.withLooseness(cell, looseness);
      }
    }
    return JsonTokens.after(cell);
  }

  private long descend(byte[] text, int at, KeyGuesser inner, int looseness, int depth)
      throws MalformedJson {
    if (text[at] != '{' && text[at] != '[') {
      return JsonTokens.value(text, at, depth);
    }
    JsonTokens.checkDepth(depth, at);
    return Cell.of(
        Cell.COMPOSITE,
        at,
        text[at] == '{'
            ? object(text, at, inner, looseness, depth)
            : array(text, at, inner, looseness, depth));
  }

  private boolean isCloser(int looseness, long earlier, int field, int at) throws MalformedJson {
    if (looseness == Cell.looseness(earlier)) {
      throw new MalformedJson("the record has a second value for " + fields.origin(field), at);
    }
    return looseness < Cell.looseness(earlier);
  }
}
