package io.saring.schemas.text;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates whose month is spelled out, in English or a locale: no order can be mistaken. */
final class MonthNameReader {
  private static final String GAP = "(?:[\\s,./-]+(?:de |of )?)";
  private static final String WEEKDAY = "(?:(?<weekday>[\\p{L}-]+)\\.?,?\\s+)??";
  private static final String DAY = "(?<day>\\d{1,2})(?:st|nd|rd|th|er)?";
  private static final String MONTH = "(?<month>\\p{L}+)";
  private static final String YEAR = "(?<year>\\d{4})";
  private static final String TIME = "(?:(?:,?\\s+|[T:])(?<time>\\d.*))?";
  private static final List<Pattern> ORDERS =
      Stream.of(
              WEEKDAY + DAY + GAP + "?" + MONTH + GAP + "?" + YEAR,
              WEEKDAY + MONTH + GAP + DAY + GAP + YEAR,
              WEEKDAY + YEAR + GAP + MONTH + GAP + DAY)
          .map(order -> Pattern.compile(order + TIME))
          .toList();

  private final Map<String, Month> months = new HashMap<>();
  private final SetMultimap<DayOfWeek, String> weekdays = HashMultimap.create();
  private final YearFirstReader times = new YearFirstReader();

  MonthNameReader(@Nullable Locale locale) {
    for (Locale language :
        locale == null ? List.of(Locale.ENGLISH) : List.of(locale, Locale.ENGLISH)) {
      for (TextStyle style :
          List.of(
              TextStyle.FULL,
              TextStyle.FULL_STANDALONE,
              TextStyle.SHORT,
              TextStyle.SHORT_STANDALONE)) {
        for (Month month : Month.values()) {
          months.putIfAbsent(fold(month.getDisplayName(style, language)), month);
        }
        for (DayOfWeek day : DayOfWeek.values()) {
          weekdays.put(day, fold(day.getDisplayName(style, language)));
        }
      }
    }
    months.putIfAbsent("sept", Month.SEPTEMBER);
  }

  /** Fills the moment and returns true if the text has this form. */
  boolean read(String text, Moment moment) throws Unfit {
    boolean unknownMonth = false;
    for (Pattern order : ORDERS) {
      Matcher parts = order.matcher(text);
      if (parts.matches()) {
        Month month = months.get(fold(parts.group("month")));
        if (month != null) {
          moment.clear();
          moment.epochDay = date(parts, month).toEpochDay();
          return parts.group("time") == null || times.readTime(parts.group("time"), moment);
        }
        // A later order may yet fit: in "May 5th 2026" the first takes "th" for the month.
        unknownMonth = true;
      }
    }
    if (unknownMonth) {
      throw new Unfit(
          "has an unknown month name; set source.locale to its language, such as id-ID");
    }
    return false;
  }

  private LocalDate date(Matcher parts, Month month) throws Unfit {
    LocalDate date;
    try {
      date =
          LocalDate.of(
              Integer.parseInt(parts.group("year")), month, Integer.parseInt(parts.group("day")));
    } catch (DateTimeException e) {
      throw new Unfit("is not on the calendar");
    }
    String weekday = parts.group("weekday");
    if (weekday != null
        && weekdays.get(date.getDayOfWeek()).stream()
            .noneMatch(name -> name.startsWith(fold(weekday)))) {
      throw new Unfit(
          "starts with a word that is not its weekday; if it is in another language, set source.locale");
    }
    return date;
  }

  private static String fold(String name) {
    return name.replace(".", "").toLowerCase(Locale.ROOT);
  }
}
