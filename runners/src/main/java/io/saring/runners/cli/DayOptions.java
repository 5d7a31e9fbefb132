package io.saring.runners.cli;

import io.saring.pipeline.run.Days;
import io.saring.schemas.UsageException;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the deliveries of some days. */
final class DayOptions {
  @Option(names = "--date", paramLabel = "DATE", description = "Only the deliveries of this day.")
  @Nullable LocalDate date;

  @Option(
      names = "--from",
      paramLabel = "DATE",
      description = "Only the deliveries from this day on.")
  @Nullable LocalDate from;

  @Option(
      names = "--to",
      paramLabel = "DATE",
      description = "Only the deliveries up to and on this day.")
  @Nullable LocalDate to;

  Days days() {
    if (date != null && (from != null || to != null)) {
      throw new UsageException("give either --date, or --from and --to.");
    }
    Days days =
        date != null
            ? new Days(date, date)
            : new Days(from == null ? LocalDate.MIN : from, to == null ? LocalDate.MAX : to);
    if (days.from().isAfter(days.to())) {
      throw new UsageException("--from " + from + " is after --to " + to + ". Swap them.");
    }
    return days;
  }
}
