package io.saring.transforms.ledger;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A delivery and where it stands.
 *
 * @param slot of the published deliveries with one slot, the newest is live
 * @param hold why it is held, with the fix
 * @param accepted whether a person has overruled its hold
 * @param changedIn the last commit that put its rows into the table or took them out
 * @param relations how it compares with earlier versions, by their ids, so that bytes are compared
 *     once
 */
public record Entry(
    Delivery delivery,
    Status status,
    long slot,
    @Nullable String hold,
    boolean accepted,
    @Nullable Reading reading,
    long changedIn,
    Map<Long, Relation> relations) {
  public static Entry landed(Delivery delivery) {
    return new Entry(delivery, Status.LANDED, delivery.id(), null, false, null, 0, Map.of());
  }

  public long id() {
    return delivery.id();
  }

  public Tally tally() {
    return reading == null ? Tally.NOTHING : reading.tally();
  }

  public Entry with(Status newStatus) {
    return new Entry(delivery, newStatus, slot, null, accepted, reading, changedIn, relations);
  }

  public Entry with(Reading newReading) {
    return new Entry(delivery, status, slot, hold, accepted, newReading, changedIn, relations);
  }

  public Entry with(long earlier, Relation relation) {
    Map<Long, Relation> known = new TreeMap<>(relations);
    known.put(earlier, relation);
    return new Entry(delivery, status, slot, hold, accepted, reading, changedIn, known);
  }

  public Entry heldFor(String reason) {
    return new Entry(delivery, Status.HELD, id(), reason, accepted, reading, changedIn, relations);
  }

  public Entry liveIn(long newSlot) {
    return new Entry(delivery, Status.LIVE, newSlot, null, accepted, reading, changedIn, relations);
  }

  public Entry changedIn(long commit) {
    return new Entry(delivery, status, slot, hold, accepted, reading, commit, relations);
  }

  public Entry overruled() {
    return new Entry(delivery, status, slot, hold, true, reading, changedIn, relations);
  }
}
