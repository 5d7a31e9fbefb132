package io.saring.schemas.text;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How values are written.
 *
 * @param formats the patterns or words that the column declares
 * @param locale whose digit grouping, decimal mark and month names apply
 * @param zone where a time without an offset is placed
 * @param byPeople whether a point might group thousands, which it never does in JSON or SQL
 */
public record Spelling(
    List<String> formats, @Nullable Locale locale, @Nullable ZoneId zone, boolean byPeople)
    implements Serializable {
  public Spelling {
    formats = List.copyOf(formats);
  }

  /** Literals of SQL, JSON and the pipeline file. */
  public static Spelling standard(@Nullable ZoneId zone) {
    return new Spelling(List.of(), null, zone, false);
  }

  /** The spelling of a bare JSON number in this column, which no locale changes. */
  public Spelling ofBareNumbers() {
    return new Spelling(formats, null, zone, false);
  }
}
