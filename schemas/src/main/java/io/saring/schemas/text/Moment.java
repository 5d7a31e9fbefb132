package io.saring.schemas.text;

import io.saring.schemas.type.Kind;
import io.saring.schemas.type.Type;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a date or time as written, and their exact conversion to a stored value. */
final class Moment {
  static final int NONE = Integer.MIN_VALUE;
  static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final long SECONDS_PER_DAY = 86_400;

  long epochDay = NONE;
  long nanoOfDay = NONE;
  int offsetSeconds = NONE;

  /** A zone that the text itself names. */
  @Nullable ZoneId namedZone;

  void clear() {
    epochDay = NONE;
    nanoOfDay = NONE;
    offsetSeconds = NONE;
    namedZone = null;
  }

  long as(Type type, @Nullable ZoneId zone) throws Unfit {
    boolean placed = offsetSeconds != NONE || namedZone != null;
    if (type.kind() == Kind.TIME) {
      if (epochDay != NONE || nanoOfDay == NONE || placed) {
        throw new Unfit("is not a plain time of day");
      }
      return units(0, nanoOfDay, type);
    }
    if (epochDay == NONE) {
      throw new Unfit("has no full date");
    }
    long nanos = nanoOfDay == NONE ? 0 : nanoOfDay;
    if (type.kind() == Kind.DATE) {
      if (nanos != 0) {
        throw new Unfit("has a time of day, which a date would lose; use timestamp");
      }
      return epochDay;
    }
    long seconds = epochDay * SECONDS_PER_DAY;
    if (type.kind() == Kind.TIMESTAMP) {
      if (placed) {
        throw new Unfit("has an offset, which a timestamp would lose; use timestamptz");
      }
      return units(seconds, nanos, type);
    }
    return units(seconds - offset(nanos, namedZone == null ? zone : namedZone), nanos, type);
  }

  private int offset(long nanos, @Nullable ZoneId zone) throws Unfit {
    if (offsetSeconds != NONE) {
      return offsetSeconds;
    }
    if (zone == null) {
      throw new Unfit("has no offset; set timezone to say where it is, such as Asia/Jakarta");
    }
    List<ZoneOffset> offsets =
        zone.getRules()
            .getValidOffsets(LocalDate.ofEpochDay(epochDay).atTime(LocalTime.ofNanoOfDay(nanos)));
    if (offsets.size() != 1) {
      throw new Unfit(
          (offsets.isEmpty() ? "does not exist" : "happens twice")
              + " in "
              + zone
              + ", where the clocks change then; it needs an offset");
    }
    return offsets.get(0).getTotalSeconds();
  }

  private static long units(long seconds, long nanos, Type type) throws Unfit {
    boolean micros = type.precision() == 6;
    if (micros && nanos % 1000 != 0) {
      throw new Unfit(
          "has digits beyond microseconds" + (type.isTimestamp() ? "; use " + type + "(9)" : ""));
    }
    try {
      return Math.addExact(
          Math.multiplyExact(seconds, type.unitsPerSecond()), micros ? nanos / 1000 : nanos);
    } catch (ArithmeticException e) {
      throw new Unfit("is out of range for " + type);
    }
  }
}
