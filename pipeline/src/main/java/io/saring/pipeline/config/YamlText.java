package io.saring.pipeline.config;

import io.saring.schemas.text.ValueText;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes text so that a pipeline file gives it back unchanged. */
public final class YamlText {
  private static final Pattern PLAIN =
      Pattern.compile("(?!(?i:null)$)[\\p{L}_/][\\p{L}\\p{M}\\p{N}_./-]*");
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\x{FEFF}\\x{FFFE}\\x{FFFF}]");

  private YamlText() {}

  /** A key or a value, fit for use inside or outside braces. */
  public static String scalar(String text) {
    return PLAIN.matcher(text).matches()
        ? text
        : oneLine(ValueText.jsonString(Setting.VARIABLE.matcher(text).replaceAll("\\$$0")));
  }

  /** The text with escapes for whatever would end a line or be refused. */
  public static String oneLine(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            found -> Matcher.quoteReplacement("\\u%04x".formatted((int) found.group().charAt(0))));
  }
}
