package io.saring.transforms.format.text;

import io.saring.transforms.format.UnreadableException;
import java.util.Arrays;

/** Turns CSV records into rows of input fields, under a known layout. */
final class CsvRows extends RecordScanner {
  private final CsvScanner records;
  private final int[] positions;
  private final int width;
  private final byte[] header;
  private final boolean ragged;

  CsvRows(TextWindow window, long firstLine, CsvLayout layout, boolean ragged) {
    super(window);
    this.ragged = ragged;
    records = new CsvScanner(window, firstLine, layout.separator(), layout.padded());
    positions = layout.positions();
    width = layout.width();
    // With one column, a row may well have the column's name as its value.
    header = width > 1 ? layout.header() : new byte[0];
    layout.unknownNames().forEach(this::noteUnknown);
    for (int field = 0; field < positions.length; field++) {
      fieldsFound.set(field, positions[field] >= 0);
    }
  }

  @Override
  long line() {
    return records.line;
  }

  @Override
  void skip() throws UnreadableException {
    records.next();
  }

  @Override
  boolean scan(long[] cells, int first) throws UnreadableException {
    int start = window.position;
    records.next();
    recordEnd = records.recordEnd;
    problem = records.problem;
    if (problem != null) {
      return true;
    }
    if (records.isBlankFrom(0) && !hasQuote(start)) {
      return false;
    }
    int count = records.count;
    if (count != width && !ragged && (count < width || !records.isBlankFrom(width))) {
      problem =
          "the row has "
              + count
              + (count == 1 ? " cell" : " cells")
              + " where "
              + width
              + " are expected; "
              + (count < width
                  ? "if rows may leave out their last cells, set source.ragged"
                  : "a value that holds the separator needs quotes");
    } else if (isHeader(window.afterByteOrderMark(start))) {
      problem = "the row repeats the header";
    }
    for (int field = 0; field < positions.length; field++) {
      int position = positions[field];
      cells[first + field] =
          position >= 0 && position < count ? records.cells[position] : Cell.ABSENT;
    }
    return true;
  }

  private boolean isHeader(int start) {
    return header.length > 0
        && recordEnd - start == header.length
        && Arrays.equals(window.bytes, start, recordEnd, header, 0, header.length);
  }

  /** A quoted blank is a value, so its row is not an empty one. */
  private boolean hasQuote(int start) {
    for (int at = start; at < recordEnd; at++) {
      if (window.bytes[at] == '"') {
        return true;
      }
    }
    return false;
  }
}
