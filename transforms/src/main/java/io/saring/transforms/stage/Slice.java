package io.saring.transforms.stage;

import io.saring.transforms.format.RawObject;
import io.saring.transforms.format.Span;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.store.Store;
import java.io.Serializable;

/**
 * Whole records of one delivery: the unit of work.
 *
 * @param key where the delivery's bytes are, in raw or still in staging
 */
public record Slice(Delivery delivery, String key, Span span) implements Serializable {
  public static Slice whole(Delivery delivery) {
    return new Slice(delivery, delivery.raw(), Span.WHOLE);
  }

  public RawObject bytes(Store store) {
    return new RawObject(store, key, delivery.fileName(), delivery.size());
  }

  public Slice part(Span part) {
    return new Slice(delivery, key, part);
  }
}
