package io.saring.transforms.ledger;

import io.saring.transforms.store.Zone;

/** What has become of a delivery. */
public enum Status {
  /** In raw, and not yet judged. */
  LANDED,
  /** Its rows are in the table. */
  LIVE,
  /** A replaced snapshot that still gives rows for the keys that later ones rejected. */
  BACKING,
  /** It was fit to publish, and a newer delivery has taken its slot. */
  REPLACED,
  /** It publishes no rows until something changes. */
  HELD,
  /** It was held, and a later version of its file settles the matter. */
  SUPERSEDED,
  /** It was held, and its file went back to the published bytes. No delivery records that. */
  REVERTED,
  /** Withdrawn by a person. */
  RETRACTED;

  public boolean isPublished() {
    return this == LIVE || this == BACKING || this == REPLACED;
  }

  public boolean hasRowsIn(Zone zone) {
    return this == LIVE
        || (this == HELD && zone == Zone.QUARANTINE)
        || (this == BACKING && zone == Zone.CHANGES);
  }
}
