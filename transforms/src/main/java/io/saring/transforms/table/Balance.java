package io.saring.transforms.table;

import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Status;
import io.saring.transforms.ledger.Tally;
import io.saring.transforms.parquet.Footer;
import io.saring.transforms.store.Parallel;
import io.saring.transforms.store.Staging;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks, before a commit, that the staged files hold exactly the rows that were counted. */
final class Balance {
  private Balance() {}

  static void check(Draft draft, List<DataFile> added) throws IOException {
    Staging staging = draft.staging();
    Parallel.map(added, file -> checkFooter(staging, file));
    Map<Long, List<DataFile>> byDelivery =
        added.stream().collect(Collectors.groupingBy(DataFile::delivery));
    for (Entry entry : draft.entries()) {
      if (draft.isFresh(entry.id())
          && (entry.status() == Status.LIVE || entry.status() == Status.HELD)) {
        Map<Boolean, Long> rows =
            byDelivery.getOrDefault(entry.id(), List.of()).stream()
                .collect(
                    Collectors.partitioningBy(
                        DataFile::isCurated, Collectors.summingLong(DataFile::rows)));
        Tally tally = entry.tally();
        Map<Boolean, Long> counted =
            Map.of(
                true,
                entry.status() == Status.LIVE ? tally.accepted() : 0,
                false,
                tally.quarantined());
        if (!rows.equals(counted)
            || tally.read() != tally.accepted() + tally.quarantined() + tally.skipped()) {
          throw refusal(
              entry.delivery().path()
                  + " has "
                  + tally.read()
                  + " rows, of which "
                  + tally.skipped()
                  + " are skipped, but its files hold "
                  + rows.get(true)
                  + " accepted and "
                  + rows.get(false)
                  + " quarantined");
        }
      }
    }
  }

  private static DataFile checkFooter(Staging staging, DataFile file) throws IOException {
    String key = staging.key(file.key());
    try (SeekableByteChannel bytes = staging.store().open(key)) {
      if (bytes.size() != file.bytes() || Footer.read(bytes).rows() != file.rows()) {
        throw refusal(
            staging.store().location(key)
                + " is not the "
                + file.bytes()
                + " bytes with "
                + file.rows()
                + " rows that its receipt promises");
      }
    }
    return file;
  }

  private static IOException refusal(String finding) {
    return new IOException(
        "the rows do not add up: " + finding + ". Nothing was published; run again.");
  }
}
