package io.saring.transforms.format.text;

import io.saring.transforms.format.Limits;
import io.saring.transforms.format.UnreadableException;
import java.util.Arrays;

/**
 * Scans JSON documents, one after another. Nothing but the grammar says where a record ends, so any
 * fault in it makes the whole text unreadable.
 */
final class DocumentScanner extends RecordScanner {
  private static final String SET_RECORDS =
      "; if the records lie inside it, give their path in source.records";

  private final JsonCursor cursor;
  private final RecordsFinder finder;
  private final ObjectScanner objects;
  private final boolean hasPath;
  private final int width;
  private boolean inDocument;
  private boolean inArray;
  private boolean atRecord;
  private long documents;

  DocumentScanner(TextWindow window, RecordsPath path, InputFields fields) {
    super(window);
    cursor = new JsonCursor(window);
    finder = new RecordsFinder(cursor, path);
    objects =
        new ObjectScanner(
            JsonTokens.ACROSS_LINES, FieldTree.of(fields), fieldsFound, this::noteUnknown);
    hasPath = !path.steps().isEmpty();
    width = fields.count();
  }

  @Override
  long line() {
    return cursor.line;
  }

  @Override
  boolean hasRecord() throws UnreadableException {
    if (!atRecord) {
      cursor.keepNext(0);
      try {
        atRecord = (inArray && cursor.nextItem(false, ']')) || enterNextDocument();
      } catch (MalformedJson e) {
        throw broken(e);
      }
    }
    return atRecord;
  }

  @Override
  void skip() throws UnreadableException {
    atRecord = false;
    cursor.keepNext(Limits.RECORD_BYTES + 1);
    try {
      cursor.skipValue(0);
    } catch (MalformedJson e) {
      throw broken(e);
    }
  }

  @Override
  boolean scan(long[] cells, int first) throws UnreadableException {
    int start = window.position;
    problem = null;
    try {
      cursor.moveTo(cursor.attempt((text, at) -> record(text, at, cells, first)));
      atRecord = false;
    } catch (MalformedJson e) {
      // It is only a bad row if the grammar can still find its end.
      problem = e.problem();
      skip();
    }
    recordEnd = window.position;
    boolean mayBeWrapper = !inArray && !hasPath && documents == 1;
    if (recordEnd - start > Limits.RECORD_BYTES) {
      problem = Limits.RECORD_TOO_LONG + (mayBeWrapper ? SET_RECORDS : "");
    } else if (mayBeWrapper
        && problem == null
        && !unknownFields.isEmpty()
        && Arrays.stream(cells, first, first + width).allMatch(cell -> cell == Cell.ABSENT)) {
      problem = "the document has none of the contract's fields" + SET_RECORDS;
    }
    return true;
  }

  private int record(byte[] text, int at, long[] cells, int first) throws MalformedJson {
    if (text[at] != '{') {
      throw new MalformedJson("the record is not a JSON object", at);
    }
    Arrays.fill(cells, first, first + width, Cell.ABSENT);
    return objects.scan(text, at, cells, first);
  }

  /** Moves to the first record of the next document that has any. */
  private boolean enterNextDocument() throws MalformedJson, UnreadableException {
    do {
      if (inDocument) {
        finder.leave();
      }
      inArray = false;
      cursor.peek();
      cursor.moveTo(window.afterByteOrderMark(window.position));
      inDocument = cursor.peek() != JsonCursor.END;
      if (!inDocument) {
        return false;
      }
      documents++;
      finder.enter();
      inArray = cursor.peek() == '[';
    } while (inArray && !cursor.nextItem(true, ']'));
    return true;
  }

  private UnreadableException broken(MalformedJson fault) {
    cursor.moveTo(fault.position());
    String place = cursor.place();
    String perLine =
        inArray || hasPath
            ? ""
            : " If it has one object on each line, set source.format to jsonl, which sets aside only the bad lines.";
    if (window.position == window.limit) {
      return new UnreadableException(
          "it is cut short: it ends at "
              + place
              + ", before its JSON does. Ask for the file again."
              + perLine);
    }
    return new UnreadableException(
        "its JSON is broken at "
            + place
            + ": "
            + fault.problem()
            + (window.bytes[window.position] == 0
                ? ". If the file is UTF-16, set source.encoding to UTF-16LE or UTF-16BE."
                : ". Correct the file." + perLine));
  }
}
