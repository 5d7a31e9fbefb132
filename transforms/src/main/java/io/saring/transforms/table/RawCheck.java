package io.saring.transforms.table;

import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.stage.Slice;
import io.saring.transforms.store.Checksums;
import io.saring.transforms.store.Store;
import io.saring.transforms.store.Stored;
import java.io.IOException;

/** Refuses to derive rows from raw bytes that are not the ones that landed. */
public final class RawCheck {
  private RawCheck() {}

  /** Reads the bytes only if their size or time says that something has written to them. */
  public static Slice require(Store store, Slice slice) throws IOException {
    Delivery delivery = slice.delivery();
    Stored stored = store.stat(slice.key()).orElse(null);
    boolean intact =
        stored != null
            && stored.size() == delivery.size()
            && (stored.modified().equals(delivery.rawModified())
                || Checksums.of(store, slice.key(), delivery.size()).equals(delivery.sha256()));
    if (!intact) {
      throw new IOException(
          store.location(slice.key())
              + (stored == null ? " is missing" : " has changed since it landed")
              + ". Nothing was published. Restore it (its SHA-256 is "
              + delivery.sha256()
              + "), or retract delivery "
              + delivery.id()
              + ".");
    }
    return slice;
  }
}
