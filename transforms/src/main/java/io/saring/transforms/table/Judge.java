package io.saring.transforms.table;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.saring.schemas.contract.Keying;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Relation;
import io.saring.transforms.ledger.Status;
import io.saring.transforms.source.files.OnChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which deliveries are live. It takes them in the order in which they came, so that daily
 * runs and a rebuild reach the same answer.
 */
public final class Judge {
  /** Snapshots share one slot, which no delivery's id can be. */
  private static final long SNAPSHOT_SLOT = 0;

  private final Draft draft;
  private final Policy policy;
  private final Keying keying;
  private final Versions versions;
  private final Map<String, List<Long>> byChecksum = new HashMap<>();

  private Judge(Draft draft, Policy policy) {
    this.draft = draft;
    this.policy = policy;
    keying = policy.contract().keying();
    versions = new Versions(draft);
    draft
        .entries()
        .forEach(
            entry ->
                byChecksum
                    .computeIfAbsent(entry.delivery().sha256(), sha256 -> new ArrayList<>())
                    .add(entry.id()));
  }

  /** Judges the landed and the held deliveries, and also the published ones that are reopened. */
  public static void decide(Draft draft, Policy policy, Predicate<Entry> reopened)
      throws IOException {
    for (Entry entry : draft.entries()) {
      if (entry.status().isPublished() && reopened.test(entry)) {
        draft.put(entry.with(Status.LANDED));
      }
    }
    new Judge(draft, policy).decide();
  }

  private void decide() throws IOException {
    if (!keying.snapshot()) {
      versions.paths().forEach(this::crownNewest);
    }
    // Publishing one delivery can free an earlier one, which was held as a copy of what it
    // replaced.
    for (boolean published = true; published; ) {
      published = false;
      Entry lastWithRows = null;
      for (long id : draft.entries().stream().map(Entry::id).toList()) {
        Status status = draft.entry(id).status();
        if (status == Status.LANDED || status == Status.HELD) {
          published |= judge(id, lastWithRows);
        }
        Entry judged = draft.entry(id);
        lastWithRows =
            judged.status().isPublished() && judged.tally().read() > 0 ? judged : lastWithRows;
      }
    }
    if (keying.snapshot()) {
      crownSnapshot();
    }
  }

  private boolean judge(long id, @Nullable Entry lastWithRows) throws IOException {
    Delivery delivery = draft.entry(id).delivery();
    Entry previous = versions.previous(delivery);
    if (previous != null
        && draft.holdsAgain(previous.delivery())
        && draft.statusBefore(id) == Status.HELD) {
      // The file has gone back to its published bytes.
      draft.put(draft.entry(id).with(Status.SUPERSEDED));
      return false;
    }
    OnChange onChange = onChange(delivery);
    Relation relation = previous == null ? Relation.OTHER : versions.relation(id, previous);
    boolean continues = relation == Relation.SAME || relation == Relation.MORE_AT_THE_END;
    Entry replaced = continues || onChange != OnChange.APPEND ? previous : null;
    Entry entry = draft.entry(id);
    String hold = entry.reading() == null ? null : entry.reading().unreadable();
    if (hold == null && !entry.accepted()) {
      hold =
          Holds.first(
              Holds.ofRename(entry, lastWithRows, policy),
              Holds.ofRejects(entry, policy),
              keying.snapshot() ? Holds.ofSnapshot(entry, lastWithRows, policy) : null,
              previous == null || continues
                  ? null
                  : Holds.ofVersion(entry, previous, relation, onChange),
              keying.snapshot() || keying.hasKey()
                  ? null
                  : Holds.ofCopy(entry, twins(delivery, replaced), policy));
    }
    if (hold != null) {
      draft.put(entry.heldFor(hold));
      return false;
    }
    draft.put(
        entry.liveIn(keying.snapshot() ? SNAPSHOT_SLOT : replaced == null ? id : replaced.slot()));
    for (Entry earlier : versions.of(delivery.path())) {
      // Where each version adds rows of its own, a new one says nothing about a held one.
      boolean corrects =
          replaced != null
              || onChange != OnChange.APPEND
              || (previous == null && policy.onChange() == null);
      if (earlier.id() < id
          && earlier.status() == Status.HELD
          && (corrects || versions.relation(id, earlier) == Relation.MORE_AT_THE_END)) {
        draft.put(earlier.with(Status.SUPERSEDED));
      }
    }
    crownNewest(delivery.path());
    return true;
  }

  private @Nullable OnChange onChange(Delivery delivery) {
    if (policy.onChange() != null) {
      return policy.onChange();
    }
    return keying.snapshot() || delivery.date() != null
        ? OnChange.REPLACE
        : keying.hasKey() ? OnChange.APPEND : null;
  }

  /** The live deliveries with the same bytes, apart from the one that would be replaced. */
  private List<Entry> twins(Delivery delivery, @Nullable Entry replaced) {
    return requireNonNull(byChecksum.get(delivery.sha256())).stream()
        .map(draft::entry)
        .filter(
            twin ->
                twin.status() == Status.LIVE
                    && (replaced == null || twin.slot() != replaced.slot()))
        .toList();
  }

  private void crownNewest(String path) {
    Set<Long> takenSlots = new HashSet<>();
    for (Entry entry : Lists.reverse(versions.of(path))) {
      if (entry.status().isPublished()) {
        draft.put(entry.with(takenSlots.add(entry.slot()) ? Status.LIVE : Status.REPLACED));
      }
    }
  }

  /** The snapshot with the latest date is live, and makes older held ones pointless. */
  private void crownSnapshot() {
    Status next = Status.LIVE;
    for (Entry entry :
        draft.entries().stream()
            .sorted(Comparator.comparing(Entry::delivery, Delivery.BY_DATE.reversed()))
            .toList()) {
      if (entry.status().isPublished()) {
        draft.put(entry.with(next));
        next =
            next != Status.REPLACED && entry.tally().keeps() > 0 ? Status.BACKING : Status.REPLACED;
      } else if (entry.status() == Status.HELD && next != Status.LIVE) {
        draft.put(entry.with(Status.SUPERSEDED));
      }
    }
  }
}
