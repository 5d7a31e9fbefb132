package io.saring.transforms.table;

import io.saring.schemas.contract.Provenance;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.ledger.Entry;
import io.saring.transforms.ledger.Reading;
import io.saring.transforms.ledger.Relation;
import io.saring.transforms.ledger.Tally;
import io.saring.transforms.source.files.OnChange;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The reasons to hold a delivery, each with its fix. Null means that there is none. */
final class Holds {
  private Holds() {}

  static @Nullable String ofContent(Entry entry, Policy policy) {
    Reading reading = entry.reading();
    if (reading == null || reading.unreadable() != null) {
      return reading == null ? null : reading.unreadable();
    }
    Tally tally = reading.tally();
    if (entry.accepted() || !policy.maxRejects().isExceededBy(tally)) {
      return null;
    }
    Tally.Rejects commonest =
        Collections.max(tally.rejects().values(), Comparator.comparingLong(Tally.Rejects::rows));
    return tally.quarantined()
        + " of its "
        + tally.read()
        + " rows are rejected, which is over max_rejects ("
        + policy.maxRejects()
        + "). For example, line "
        + commonest.line()
        + ": "
        + commonest.reason()
        + ". Correct the file or the pipeline file, or accept it as it is.";
  }

  /** For a version that neither equals nor continues the one before it. */
  static @Nullable String ofVersion(
      Entry entry, Entry previous, Relation relation, @Nullable OnChange onChange) {
    boolean isEmpty = entry.tally().read() == 0;
    if (previous.tally().read() == 0 || (isEmpty && onChange == OnChange.APPEND)) {
      return null;
    }
    String old = previous.delivery().raw();
    if (isEmpty) {
      return "it has no rows, and would replace those of "
          + old
          + ". Deliver the file again, or accept it if they are meant to go.";
    }
    if (relation == Relation.ONLY_THE_START) {
      return "it is only the start of "
          + old
          + ", so it may be cut short. Deliver the file again, or accept it if the other rows are meant to go.";
    }
    return onChange != null
        ? null
        : "its bytes differ from "
            + old
            + ", and its path has no date. Set source.on_change to replace if it corrects the old rows, or to append if it brings new ones.";
  }

  static @Nullable String ofCopy(Entry entry, List<Entry> liveTwins, Policy policy) {
    Delivery delivery = entry.delivery();
    for (Entry twin : liveTwins) {
      boolean toldApart =
          (policy.contract().stores(Provenance.FILE_DATE)
                  && !Objects.equals(delivery.date(), twin.delivery().date()))
              || (policy.contract().stores(Provenance.FILE_NAME)
                  && !delivery.fileName().equals(twin.delivery().fileName()));
      if (twin.tally().accepted() > 0 && !toldApart) {
        return "it has the same bytes as "
            + twin.delivery().path()
            + ", so it would double those rows. Retract it, or accept it if they really happened twice.";
      }
    }
    return null;
  }
}
