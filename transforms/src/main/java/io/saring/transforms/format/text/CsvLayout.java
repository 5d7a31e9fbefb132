package io.saring.transforms.format.text;

import io.saring.transforms.format.Span;
import java.util.List;

/**
 * How one CSV file is laid out.
 *
 * @param padded whether a space follows each separator
 * @param width how many cells a row has
 * @param positions for each input field, its cell counted from 0, or -1
 * @param header the header as written, or nothing
 * @param rows what lies below the header
 */
record CsvLayout(
    char separator,
    boolean padded,
    int width,
    int[] positions,
    List<String> unknownNames,
    byte[] header,
    Span rows) {}
