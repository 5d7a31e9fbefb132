package io.saring.transforms.format.text;

import io.saring.transforms.format.Limits;

/** Scans JSON Lines: checks all of each line, and notes the values that the contract reads. */
final class JsonScanner extends RecordScanner {
  private static final JsonTokens TOKENS = JsonTokens.ON_ONE_LINE;

  private final ObjectScanner objects;
  private long line;

  JsonScanner(TextWindow window, long firstLine, InputFields fields) {
    super(window);
    line = firstLine;
    objects = new ObjectScanner(TOKENS, FieldTree.of(fields), fieldsFound, this::noteUnknown);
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
  boolean scan(long[] cells, int first) {
    problem = null;
    byte[] text = window.bytes;
    int start = window.position;
    int at = start;
    if (text[at] != '{') {
      at = TOKENS.spaces(text, window.afterByteOrderMark(at));
      if (TextWindow.isLineEnd(text[at])) {
        endLine(at);
        return false;
      }
    }
    endLine(text[at] == '{' ? record(text, start, at, cells, first) : notAnObject(text, at));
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

  private int record(byte[] text, int start, int brace, long[] cells, int first) {
    try {
      int end = TOKENS.spaces(text, objects.scan(text, brace, cells, first));
      if (TextWindow.isLineEnd(text[end])) {
        return end;
      }
      throw new MalformedJson("more follows the JSON object", end);
    } catch (MalformedJson e) {
      problem = e.describe(text, start);
      return window.lineEnd(start);
    }
  }
}
