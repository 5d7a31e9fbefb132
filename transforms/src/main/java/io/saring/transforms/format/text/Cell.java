package io.saring.transforms.format.text;

/** Where a value lies in the window and what sort it is, packed into a long. Zero is absent. */
final class Cell {
  static final int ABSENT = 0;
  static final int NULL = 1;

  /** CSV text or a JSON string, without its quotes. */
  static final int TEXT = 2;

  /** A JSON string that has backslashes. */
  static final int ESCAPED = 3;

  /** CSV text that has doubled quotes. */
  static final int DOUBLED = 4;

  static final int NUMBER = 5;
  static final int BOOLEAN = 6;

  /** A JSON object or array, with its brackets. */
  static final int COMPOSITE = 7;

  private Cell() {}

  /** Lengths of 32 MiB and more do not fit, but their records are refused anyway. */
  static long of(int kind, int start, int end) {
    return ((long) start << 32) | ((long) ((end - start) & 0x1FFFFFF) << 5) | kind;
  }

  /** Notes how loosely the key matched the field's name, from 0 to 3. */
  static long withLooseness(long cell, int looseness) {
    return cell | ((long) looseness << 3);
  }

  static int kind(long cell) {
    return (int) cell & 7;
  }

  static boolean isString(long cell) {
    return kind(cell) >= TEXT && kind(cell) <= DOUBLED;
  }

  static int looseness(long cell) {
    return ((int) cell >>> 3) & 3;
  }

  static int start(long cell) {
    return (int) (cell >>> 32);
  }

  static int end(long cell) {
    return start(cell) + ((int) cell >>> 5);
  }
}
