package io.saring.transforms.table;

import static java.util.Objects.requireNonNull;

import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Relation;
import io.saring.transforms.store.Checksums;
import io.saring.transforms.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The deliveries that came from one path, and how they compare. */
final class Versions {
  private final Draft draft;
  private final Map<String, List<Long>> byPath = new HashMap<>();

  Versions(Draft draft) {
    this.draft = draft;
    draft
        .entries()
        .forEach(
            entry ->
                byPath
                    .computeIfAbsent(entry.delivery().path(), path -> new ArrayList<>())
                    .add(entry.id()));
  }

  Set<String> paths() {
    return byPath.keySet();
  }

  /** Oldest first, as they stand now. */
  List<Entry> of(String path) {
    return requireNonNull(byPath.get(path)).stream().map(draft::entry).toList();
  }

  /** The published version to compare with. An empty one hides no version that has rows. */
  @Nullable Entry previous(Delivery delivery) {
    Entry previous = null;
    for (Entry version : of(delivery.path())) {
      if (version.id() < delivery.id()
          && version.status().isPublished()
          && (previous == null
              || version.tally().read() > 0
              || version.slot() == previous.slot())) {
        previous = version;
      }
    }
    return previous;
  }

  /** The live delivery that starts with a published one's bytes, which may be that one. */
  @Nullable Entry liveContinuationOf(Entry published) throws IOException {
    Entry last = published;
    for (Entry version : of(published.delivery().path())) {
      if (version.id() > last.id()
          && version.status().isPublished()
          && version.slot() == last.slot()) {
        if (!relation(version.id(), last).continues()) {
          return null;
        }
        last = version;
      }
    }
    return last;
  }

  Relation relation(long id, Entry earlier) throws IOException {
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
