package io.saring.transforms.table;

import io.saring.schemas.contract.Contract;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.Shape;
import io.saring.transforms.ledger.State;
import io.saring.transforms.store.Zone;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Works out the files of a commit from what its draft says of the deliveries. */
final class Arranger {
  private final Draft draft;
  private final Contract contract;
  private final Layout layout;
  private final boolean keyed;

  /** The files of changes that lost rows. Their keys must be folded again. */
  private final List<DataFile> shrunk = new ArrayList<>();

  private Arranger(Draft draft, State before, Contract contract) {
    this.draft = draft;
    this.contract = contract;
    layout = new Layout(draft.staging(), before);
    keyed = contract.keying().hasKey();
  }

  static Layout arrange(Draft draft, State before, Contract contract, boolean compactAll)
      throws IOException {
    Arranger arranger = new Arranger(draft, before, contract);
    arranger.arrange(before.shape().orElse(Shape.of(contract)));
    if (compactAll) {
      Compaction.everywhere(arranger.layout, contract);
    } else {
      Compaction.whereNeeded(arranger.layout, contract);
    }
    return arranger.layout;
  }

  private void arrange(Shape old) throws IOException {
    boolean wasKeyed = !old.key().isEmpty();
    for (DataFile file : layout.files()) {
      if (comesFromDeliveries(file, wasKeyed)
          && file.parts().stream().noneMatch(part -> stays(file, part.origin()))) {
        withdraw(file);
      }
    }
    if (layout.in(wasKeyed ? Zone.CHANGES : Zone.CURATED).isEmpty()) {
      // Nothing old is left to build on, so nothing old is read: it may be lost, or of another
      // shape.
      layout.in(Zone.CURATED).forEach(layout::remove);
      shrunk.clear();
      if (!layout.removed().isEmpty() || !old.equals(Shape.of(contract))) {
        layout.resetAt(layout.commit());
      }
    } else if (!old.isStoredAs(Shape.of(contract))) {
      Reshaping.apply(layout, contract);
      layout.resetAt(layout.commit());
    }
    cutOutWithdrawnParts();
    List<DataFile> fresh = draft.freshFiles();
    fresh.forEach(layout::put);
    if (keyed) {
      Merge.apply(
          layout,
          draft,
          contract,
          fresh.stream().filter(file -> file.zone() == Zone.CHANGES).toList(),
          shrunk);
    }
  }

  private void cutOutWithdrawnParts() throws IOException {
    Map<String, List<Piece>> rest = new TreeMap<>();
    for (DataFile file : layout.files()) {
      if (comesFromDeliveries(file, keyed)
          && !file.parts().stream().allMatch(part -> stays(file, part.origin()))) {
        withdraw(file);
        rest.computeIfAbsent(file.folder(), folder -> new ArrayList<>())
            .add(Piece.of(file, file.rowsFrom(origin -> stays(file, origin))));
      }
    }
    new Rewriter(layout, contract).write(rest);
  }

  private void withdraw(DataFile file) {
    layout.remove(file);
    if (file.zone() == Zone.CHANGES) {
      shrunk.add(file);
    }
  }

  private boolean stays(DataFile file, long delivery) {
    return !draft.isFresh(delivery) && draft.entry(delivery).status().hasRowsIn(file.zone());
  }

  static boolean comesFromDeliveries(DataFile file, boolean keyed) {
    return file.zone() != Zone.REMOVED && !(keyed && file.isCurated());
  }
}
