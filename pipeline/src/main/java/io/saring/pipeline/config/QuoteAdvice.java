package io.saring.pipeline.config;

import io.saring.schemas.text.ValueText;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the value that an author meant where YAML took it apart, and shows it in quotes. */
final class QuoteAdvice {
  private static final Pattern KEY = Pattern.compile("([\\p{L}\\p{N}_]++): ++(?=[^\"'{\\[#])");
  private static final Pattern TYPE = Pattern.compile("(?i)(struct|list|map)<");

  private QuoteAdvice() {}

  static String quoted(String key, String value) {
    return "Write it in quotes: " + key + ": " + ValueText.jsonString(value);
  }

  /** Advice for the unquoted value in which the parser stopped, if it stopped in one. */
  static Optional<String> at(String line, int column) {
    Matcher key = KEY.matcher(line);
    for (int from = 0; key.find(from) && key.end() <= column; ) {
      boolean inBraces = line.lastIndexOf('{', key.start()) >= 0;
      String value = meant(line.substring(key.end()), inBraces);
      from = key.end() + value.length();
      // A name and a colon after a plain word is more likely a missing comma or line break.
      if (column < from && !(inBraces && value.matches("\\S+ \\w+: .*") && !isType(value))) {
        return Optional.of(quoted(key.group(1), value));
      }
    }
    return Optional.empty();
  }

  /** The value at the start of a line's rest, taking brackets and SQL's quotes as wholes. */
  static String meant(String rest, boolean inBraces) {
    String opening = isType(rest) ? "([{<" : "([{";
    String closing = isType(rest) ? ")]}>" : ")]}";
    boolean quoted = false;
    int depth = 0;
    int end = 0;
    for (; end < rest.length(); end++) {
      char letter = rest.charAt(end);
      quoted ^= letter == '\'' && (quoted || opensQuote(rest, end));
      if (quoted) {
        continue;
      }
      if (rest.startsWith(" #", end) || (inBraces && depth == 0 && ",}".indexOf(letter) >= 0)) {
        break;
      }
      depth += opening.indexOf(letter) >= 0 ? 1 : closing.indexOf(letter) >= 0 ? -1 : 0;
      depth = Math.max(0, depth);
    }
    return rest.substring(0, end).strip();
  }

  /** An apostrophe within a word opens nothing. */
  private static boolean opensQuote(String text, int at) {
    return (at == 0 || !Character.isLetter(text.charAt(at - 1))) && text.indexOf('\'', at + 1) > 0;
  }

  private static boolean isType(String text) {
    return TYPE.matcher(text).lookingAt();
  }
}
