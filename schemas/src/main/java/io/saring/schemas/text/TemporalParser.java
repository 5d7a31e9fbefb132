package io.saring.schemas.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.block.LongBuilder;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Names;
import io.saring.schemas.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates, times and timestamps: by the column's formats, or else in any unmistakable spelling. */
final class TemporalParser implements TextParser {
  private static final Map<String, Integer> EPOCH_DIGITS =
      Map.of("epoch_seconds", 0, "epoch_millis", 3, "epoch_micros", 6);
  private static final Pattern YEAR_LAST =
      Pattern.compile("\\d{1,2}[-/. ]\\d{1,2}[-/. ]\\d{2,4}\\b.*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?");
  private static final Pattern SPREADSHEET_DAY = Pattern.compile("\\d{5}(\\.\\d+)?");
  private static final long FIRST_SECOND = LocalDate.of(1, 1, 1).toEpochDay() * 86_400;
  private static final long END_SECOND = LocalDate.of(10_000, 1, 1).toEpochDay() * 86_400;

  private final Type type;
  private final Spelling spelling;
  private final List<DateTimeFormatter> patterns = new ArrayList<>();
  private final Moment moment = new Moment();
  private final YearFirstReader yearFirst = new YearFirstReader();
  private final Memo memo = new Memo(this::read);
  private @Nullable MonthNameReader monthNames;

  /** The decimals of a second in an epoch number, or -1 if the column has no epoch format. */
  private int epochDigits = -1;

  TemporalParser(Type type, Spelling spelling) {
    this.type = type;
    this.spelling = spelling;
    for (String format : spelling.formats()) {
      Integer digits = EPOCH_DIGITS.get(format);
      if (digits != null) {
        if (epochDigits >= 0 || type.kind() == Kind.TIME) {
          throw new IllegalArgumentException(
              "a date or timestamp takes one epoch format at most, and a time takes none.");
        }
        epochDigits = digits;
      } else if (format.startsWith("epoch")) {
        throw new IllegalArgumentException(
            "unknown format \""
                + format
                + "\". "
                + Names.suggest(format, new TreeSet<>(EPOCH_DIGITS.keySet())));
      } else {
        DateTimeFormatter pattern = TimePatterns.compile(format, spelling.locale());
        TimePatterns.requireComplete(format, pattern, type);
        patterns.add(pattern);
      }
    }
  }

  @Override
  public @Nullable String parse(byte[] text, int from, int to, VectorBuilder out) {
    if (!spelling.formats().isEmpty() || !yearFirst.read(text, from, to, moment)) {
      return memo.parse(text, from, to, out);
    }
    try {
      ((LongBuilder) out).add(moment.as(type, spelling.zone()));
      return null;
    } catch (Unfit e) {
      return e.problem();
    }
  }

  private long read(String text) throws Unfit {
    boolean number = NUMBER.matcher(text).matches();
    if (readByPattern(text)) {
      return moment.as(type, spelling.zone());
    }
    if (number && epochDigits >= 0) {
      readEpoch(new BigDecimal(text).movePointLeft(epochDigits));
      return moment.as(type, spelling.zone());
    }
    byte[] bytes = text.getBytes(UTF_8);
    // Beside a format, only ISO order with dashes is safe: digits alone may be the format's,
    // misspelt.
    boolean mayBeYearFirst =
        spelling.formats().isEmpty()
            || (text.matches("\\d{4}-\\d\\d-\\d\\d.*")
                && spelling.formats().stream().noneMatch(format -> format.matches("[yu]+\\W*d.*")));
    if ((mayBeYearFirst && yearFirst.read(bytes, 0, bytes.length, moment))
        || monthNames().read(text, moment)) {
      return moment.as(type, spelling.zone());
    }
    if (!spelling.formats().isEmpty()) {
      throw new Unfit(
          "is not a real " + type + " in the format " + String.join(" or ", spelling.formats()));
    }
    if (YEAR_LAST.matcher(text).matches()) {
      throw new Unfit(
          "does not say whether the day or the month comes first; give the column a format, such as dd/MM/yyyy or M/d/yyyy");
    }
    if (SPREADSHEET_DAY.matcher(text).matches() && type.kind() != Kind.TIME) {
      throw new Unfit(
          "looks like a spreadsheet's count of days; save the column as dates, such as 2026-01-31");
    }
    throw new Unfit(
        number
            ? "is a number, not a "
                + type
                + "; give the column a format, such as epoch_seconds or epoch_millis"
            : "is not a real " + type + "; if it is spelled another way, give the column a format");
  }

  private boolean readByPattern(String text) throws Unfit {
    TemporalAccessor first = null;
    for (DateTimeFormatter pattern : patterns) {
      TemporalAccessor parsed;
      try {
        parsed = pattern.parse(text);
      } catch (DateTimeParseException notThisPattern) {
        continue;
      }
      if (first == null) {
        first = parsed;
      } else if (!Objects.equals(
          first.query(TemporalQueries.localDate()), parsed.query(TemporalQueries.localDate()))) {
        throw new Unfit(
            "is two different dates under the column's formats; keep only one format for it");
      }
    }
    if (first == null) {
      return false;
    }
    LocalDate date = first.query(TemporalQueries.localDate());
    LocalTime time = first.query(TemporalQueries.localTime());
    ZoneOffset offset = first.query(TemporalQueries.offset());
    moment.epochDay = date == null ? Moment.NONE : date.toEpochDay();
    moment.nanoOfDay = time == null ? Moment.NONE : time.toNanoOfDay();
    moment.offsetSeconds = offset == null ? Moment.NONE : offset.getTotalSeconds();
    moment.namedZone = first.query(TemporalQueries.zoneId());
    return true;
  }

  /** An epoch number counts from 1970 on the column's own clock, which for an instant is UTC. */
  private void readEpoch(BigDecimal seconds) throws Unfit {
    BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
    if (whole.precision() > 12
        || whole.longValue() < FIRST_SECOND
        || whole.longValue() >= END_SECOND) {
      throw new Unfit("is outside the years 1 to 9999; check the unit in the column's format");
    }
    BigDecimal nanos = seconds.subtract(whole).movePointRight(9).stripTrailingZeros();
    if (nanos.scale() > 0) {
      throw new Unfit("has digits beyond nanoseconds");
    }
    moment.clear();
    moment.epochDay = Math.floorDiv(whole.longValue(), 86_400);
    moment.nanoOfDay =
        Math.floorMod(whole.longValue(), 86_400) * Moment.NANOS_PER_SECOND + nanos.longValue();
    moment.offsetSeconds = type.kind() == Kind.TIMESTAMPTZ ? 0 : Moment.NONE;
  }

  /** Made on first use, because loading month names slows every start. */
  private MonthNameReader monthNames() {
    if (monthNames == null) {
      monthNames = new MonthNameReader(spelling.locale());
    }
    return monthNames;
  }
}
