package io.saring.schemas.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;

/** The spaces around a value that is not text, which mean nothing. */
final class Blanks {
  private static final CharMatcher BLANK = CharMatcher.whitespace();

  private Blanks() {}

  static String strip(byte[] text, int from, int to) {
    return BLANK.trimFrom(new String(text, from, to - from, UTF_8));
  }
}
