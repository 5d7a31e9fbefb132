package io.saring.transforms.ledger;

import io.saring.schemas.contract.Provenance;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * One stored object of input. These facts never change.
 *
 * @param id its place in the order of deliveries
 * @param path where it came from; versions of one file share it
 * @param date the date in that path
 * @param raw its key in the lake
 * @param rawModified when the raw object was written, so that a later write shows
 */
public record Delivery(
    long id,
    String path,
    @Nullable LocalDate date,
    String raw,
    long size,
    String sha256,
    Instant landedAt,
    Instant rawModified)
    implements Serializable {
  /** The later file date wins, and then the later delivery. */
  public static final Comparator<Delivery> BY_DATE =
      Comparator.comparing(
              Delivery::date, Comparator.nullsFirst(Comparator.<LocalDate>naturalOrder()))
          .thenComparingLong(Delivery::id);

  public String fileName() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The date that it is filed under: its own, or else the day in UTC on which it landed. */
  public LocalDate day() {
    return date != null ? date : LocalDate.ofInstant(landedAt, ZoneOffset.UTC);
  }

  public Provenance provenance() {
    return new Provenance(fileName(), date, null, landedAt);
  }
}
