package io.saring.transforms.format.text;

/** The first place where a record stops being JSON. */
final class MalformedJson extends Exception {
  private final String problem;
  private final int position;

  MalformedJson(String problem, int position) {
    super(problem, null, false, false);
    this.problem = problem;
    this.position = position;
  }

  String problem() {
    return problem;
  }

  int position() {
    return position;
  }

  /** The fault as it concerns one line of JSON Lines. */
  String describe(byte[] text, int recordStart) {
    String where = " at byte " + (position - recordStart + 1);
    if (TextWindow.isLineEnd(text[position])) {
      return "the line ends"
          + where
          + ", before its JSON does; JSON Lines has one whole object on each line";
    }
    if (text[position] == 0) {
      return "there is a zero byte"
          + where
          + "; if the file is UTF-16, set source.encoding to UTF-16LE or UTF-16BE";
    }
    return problem + where;
  }
}
