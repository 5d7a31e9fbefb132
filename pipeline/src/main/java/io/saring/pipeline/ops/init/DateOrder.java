package io.saring.pipeline.ops.init;

import io.saring.schemas.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A column's values read as dates that end with the year, with the day or the month first. */
final class DateOrder {
  private static final Pattern YEAR_LAST =
      Pattern.compile(
          "\\d{1,2}(?<mark>[-/.])\\d{1,2}\\k<mark>(?<year>\\d{4}|\\d\\d)"
              + "(?:(?<gap>,? |T)\\d{1,2}(?<colon>[:.])\\d\\d(?<seconds>\\k<colon>\\d\\d)?"
              + "(?<half> ?[AaPp][Mm])?)?");
  private static final Pattern ISO = Pattern.compile("\\d{4}-\\d\\d-\\d\\d.*");

  final Fit fit = new Fit(this::reads);
  private final Parsers parsers;
  private final boolean dayFirst;
  private final Predicate<String> needsNoFormat;
  private final Set<String> formats = new LinkedHashSet<>();

  DateOrder(Parsers parsers, boolean dayFirst) {
    this.parsers = parsers;
    this.dayFirst = dayFirst;
    needsNoFormat = parsers.of(Type.TIMESTAMP, null);
  }

  boolean explainsAll() {
    return fit.isPerfect() && !formats.isEmpty();
  }

  List<String> formats() {
    return List.copyOf(formats);
  }

  boolean hasClock() {
    return formats.stream().anyMatch(format -> format.contains("mm"));
  }

  boolean lacksCentury() {
    return formats.stream().anyMatch(format -> !format.contains("yyyy"));
  }

  private boolean reads(String text) {
    Matcher parts = YEAR_LAST.matcher(text);
    if (!parts.matches()) {
      return ISO.matcher(text).matches() && needsNoFormat.test(text);
    }
    String mark = parts.group("mark");
    String format =
        (dayFirst ? "d" + mark + "M" : "M" + mark + "d")
            + mark
            + "y".repeat(parts.group("year").length())
            + (parts.group("gap") == null ? "" : clock(parts));
    formats.add(format);
    return parsers.of(Type.TIMESTAMP, null, format).test(text);
  }

  private static String clock(Matcher parts) {
    String colon = parts.group("colon");
    String half = parts.group("half");
    return parts.group("gap").replace("T", "'T'")
        + (half == null ? "H" : "h")
        + colon
        + "mm"
        + (parts.group("seconds") == null ? "" : colon + "ss")
        + (half == null ? "" : half.startsWith(" ") ? " a" : "a");
  }
}
