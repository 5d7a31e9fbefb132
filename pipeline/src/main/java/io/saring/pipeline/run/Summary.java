package io.saring.pipeline.run;

import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Status;
import io.saring.transforms.ledger.Tally;
import io.saring.transforms.source.Notice;
import io.saring.transforms.table.Draft;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a command did. The counts of rows are of the deliveries that it published.
 *
 * @param curated the accepted rows
 * @param held how many deliveries are held now, whenever they came
 * @param deliveries how many it published
 * @param withdrawn the accepted rows of the deliveries that are no longer live
 * @param partitions the rows written, by folder
 * @param note something to know that is neither a hold nor about one file
 */
public record Summary(
    String name,
    String command,
    long read,
    long curated,
    long quarantined,
    long skipped,
    int held,
    int deliveries,
    long withdrawn,
    Map<String, Long> partitions,
    Map<String, Tally.Rejects> rejects,
    Set<String> unknownFields,
    List<Hold> holds,
    List<Notice> notices,
    @Nullable String note,
    Instant started,
    double seconds) {
  public record Hold(long delivery, String path, String rawFile, String reason) {}

  static Summary of(
      String command,
      Draft draft,
      List<Notice> notices,
      @Nullable String note,
      Instant started,
      Instant ended) {
    Tally total = Tally.NOTHING;
    int deliveries = 0;
    long withdrawn = 0;
    List<Hold> holds = new ArrayList<>();
    for (Entry entry : draft.entries()) {
      if (entry.status() == Status.LIVE && draft.isFresh(entry.id())) {
        total = total.plus(entry.tally());
        deliveries++;
      } else if (entry.status() != Status.LIVE && draft.statusBefore(entry.id()) == Status.LIVE) {
        withdrawn += entry.tally().accepted();
      }
      if (entry.hold() != null) {
        holds.add(
            new Hold(entry.id(), entry.delivery().path(), entry.delivery().raw(), entry.hold()));
      }
    }
    Map<String, Long> partitions =
        draft.added().stream()
            .filter(DataFile::isCurated)
            .collect(
                Collectors.groupingBy(
                    DataFile::partition, TreeMap::new, Collectors.summingLong(DataFile::rows)));
    return new Summary(
        draft.staging().lake().name(),
        command,
        total.read(),
        total.accepted(),
        total.quarantined(),
        total.skipped(),
        holds.size(),
        deliveries,
        withdrawn,
        partitions,
        total.rejects(),
        total.unknownFields(),
        holds,
        notices,
        note,
        started,
        Duration.between(started, ended).toMillis() / 1000.0);
  }

  /** The line for the log of runs, which must hold nothing from inside a row. */
  Map<String, Object> logLine() {
    return new TreeMap<>(
        Map.of(
            "command",
            command,
            "started",
            started,
            "seconds",
            seconds,
            "read",
            read,
            "curated",
            curated,
            "quarantined",
            quarantined,
            "skipped",
            skipped,
            "held",
            held));
  }
}
