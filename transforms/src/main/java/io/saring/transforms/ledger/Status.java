package io.saring.transforms.ledger;

/** What has become of a delivery. */
public enum Status {
  /** In raw, and not yet judged. */
  LANDED,
  /** Its rows are in the table. */
  LIVE,
  /** It was fit to publish, and a newer delivery has taken its slot. */
  REPLACED,
  /** It publishes no rows until something changes. */
  HELD,
  /** It was held, and a later version of its file settled the matter. */
  SUPERSEDED,
  /** Withdrawn by a person. */
  RETRACTED;

  public boolean isPublished() {
    return this == LIVE || this == REPLACED;
  }
}
