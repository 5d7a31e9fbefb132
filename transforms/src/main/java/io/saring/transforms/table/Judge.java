package io.saring.transforms.table;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Relation;
import io.saring.transforms.ledger.Status;
import io.saring.transforms.source.files.OnChange;
import io.saring.transforms.store.Checksums;
import io.saring.transforms.store.Store;
import java.io.IOException;
import java.util.ArrayList;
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
  private final Draft draft;
  private final Policy policy;
  private final Map<String, List<Long>> byPath = new HashMap<>();
  private final Map<String, List<Long>> byChecksum = new HashMap<>();

  private Judge(Draft draft, Policy policy) {
    this.draft = draft;
    this.policy = policy;
    for (Entry entry : draft.entries()) {
      byPath.computeIfAbsent(entry.delivery().path(), path -> new ArrayList<>()).add(entry.id());
      byChecksum
          .computeIfAbsent(entry.delivery().sha256(), sha256 -> new ArrayList<>())
          .add(entry.id());
    }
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
    byPath.values().forEach(this::crownNewest);
    // Publishing one delivery can free an earlier one, which was held as a copy of what it
    // replaced.
    for (boolean published = true; published; ) {
      published = false;
      for (Entry entry : draft.entries()) {
        Status status = draft.entry(entry.id()).status();
        if (status == Status.LANDED || status == Status.HELD) {
          published |= judge(entry.id());
        }
      }
    }
  }

  private boolean judge(long id) throws IOException {
    Delivery delivery = draft.entry(id).delivery();
    List<Entry> versions = versions(delivery.path());
    Entry previous = previous(versions, id);
    if (previous != null
        && draft.holdsAgain(previous.delivery())
        && draft.statusBefore(id) == Status.HELD) {
      // The file has gone back to its published bytes.
      draft.put(draft.entry(id).with(Status.SUPERSEDED));
      return false;
    }
    OnChange onChange =
        policy.onChange() == null && delivery.date() != null ? OnChange.REPLACE : policy.onChange();
    Relation relation = previous == null ? Relation.OTHER : relation(id, previous);
    boolean continues = relation == Relation.SAME || relation == Relation.MORE_AT_THE_END;
    boolean replaces = previous != null && (continues || onChange != OnChange.APPEND);
    Entry entry = draft.entry(id);
    String hold = Holds.ofContent(entry, policy);
    if (hold == null && !entry.accepted() && previous != null && !continues) {
      hold = Holds.ofVersion(entry, previous, relation, onChange);
    }
    if (hold == null && !entry.accepted()) {
      hold = Holds.ofCopy(entry, twins(delivery, replaces ? previous : null), policy);
    }
    draft.put(
        hold != null
            ? entry.heldFor(hold)
            : entry.liveIn(replaces ? requireNonNull(previous).slot() : id));
    for (Entry earlier : versions) {
      // Where each version brings rows of its own, a new one says nothing about a held one.
      boolean corrects = hold == null && (replaces || onChange != OnChange.APPEND);
      if (earlier.id() < id
          && earlier.status() == Status.HELD
          && (corrects || (hold == null && relation(id, earlier) == Relation.MORE_AT_THE_END))) {
        draft.put(earlier.with(Status.SUPERSEDED));
      }
    }
    crownNewest(requireNonNull(byPath.get(delivery.path())));
    return hold == null;
  }

  /** The published version to compare with. An empty one hides no version that has rows. */
  private static @Nullable Entry previous(List<Entry> versions, long id) {
    Entry previous = null;
    for (Entry version : versions) {
      if (version.id() < id
          && version.status().isPublished()
          && (previous == null
              || version.tally().read() > 0
              || version.slot() == previous.slot())) {
        previous = version;
      }
    }
    return previous;
  }

  private List<Entry> versions(String path) {
    return requireNonNull(byPath.get(path)).stream().map(draft::entry).toList();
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

  private void crownNewest(List<Long> versions) {
    Set<Long> takenSlots = new HashSet<>();
    for (long id : Lists.reverse(versions)) {
      Entry entry = draft.entry(id);
      if (entry.status().isPublished()) {
        draft.put(entry.with(takenSlots.add(entry.slot()) ? Status.LIVE : Status.REPLACED));
      }
    }
  }

  private Relation relation(long id, Entry earlier) throws IOException {
    Entry entry = draft.entry(id);
    Relation relation = entry.relations().get(earlier.id());
    if (relation == null) {
      relation = compare(earlier.delivery(), entry.delivery());
      draft.put(entry.with(earlier.id(), relation));
    }
    return relation;
  }

  private Relation compare(Delivery earlier, Delivery later) throws IOException {
    if (later.size() == earlier.size()) {
      return later.sha256().equals(earlier.sha256()) ? Relation.SAME : Relation.OTHER;
    }
    if (later.size() > earlier.size()) {
      return startsWith(later, earlier) ? Relation.MORE_AT_THE_END : Relation.OTHER;
    }
    return startsWith(earlier, later) ? Relation.ONLY_THE_START : Relation.OTHER;
  }

  private boolean startsWith(Delivery longer, Delivery shorter) throws IOException {
    Store store = draft.staging().store();
    String key = draft.slice(longer).key();
    return store.stat(key).isPresent()
        && Checksums.of(store, key, shorter.size()).equals(shorter.sha256());
  }
}
