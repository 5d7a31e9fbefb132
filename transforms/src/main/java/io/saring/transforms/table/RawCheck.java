package io.saring.transforms.table;

import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.stage.Slice;
import io.saring.transforms.store.Checksums;
import io.saring.transforms.store.Parallel;
import io.saring.transforms.store.Store;
import io.saring.transforms.store.Stored;
import io.saring.transforms.store.Zone;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps rows from being derived from raw bytes that are not the ones that landed. */
public final class RawCheck {
  private RawCheck() {}

  /**
   * The deliveries that can be read. One that has rows in the table and cannot stops the command,
   * which would lose them. Any other only counts as unreadable.
   */
  public static List<Delivery> intact(Draft draft, List<Delivery> deliveries) throws IOException {
    Store store = draft.staging().store();
    List<Optional<String>> faults =
        Parallel.map(deliveries, delivery -> faultOf(store, draft.slice(delivery)));
    List<Delivery> intact = new ArrayList<>();
    for (int i = 0; i < deliveries.size(); i++) {
      Delivery delivery = deliveries.get(i);
      String fault = faults.get(i).orElse(null);
      if (fault == null) {
        intact.add(delivery);
        continue;
      }
      String fix =
          "Restore it (its SHA-256 is "
              + delivery.sha256()
              + "), or retract delivery "
              + delivery.id()
              + ".";
      if (draft.statusBefore(delivery.id()).hasRowsIn(Zone.CHANGES)) {
        throw new IOException(
            store.location(delivery.raw()) + fault + ". Nothing was published. " + fix);
      }
      draft.couldNotRead(delivery.id(), delivery.raw() + fault + ". " + fix);
    }
    return intact;
  }

  /** Reads the bytes only if their size or time says that something has written to them. */
  private static Optional<String> faultOf(Store store, Slice slice) throws IOException {
    Delivery delivery = slice.delivery();
    Stored stored = store.stat(slice.key()).orElse(null);
    if (stored == null) {
      return Optional.of(" is missing");
    }
    boolean intact =
        stored.size() == delivery.size()
            && (stored.modified().equals(delivery.rawModified())
                || Checksums.of(store, slice.key(), delivery.size()).equals(delivery.sha256()));
    return intact ? Optional.empty() : Optional.of(" has changed since it landed");
  }
}
