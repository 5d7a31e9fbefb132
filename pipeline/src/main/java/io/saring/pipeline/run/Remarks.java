package io.saring.pipeline.run;

import io.saring.transforms.ledger.ContractVersion;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.State;
import io.saring.transforms.source.Notice;
import io.saring.transforms.table.ShapeChange;
import java.util.ArrayList;
import java.util.List;

/**
 * What a command gathers for its summary beside the counts.
 *
 * @param contractBefore the number of the contract's version at the start, or 0
 * @param filesBefore how many curated files there were
 */
public record Remarks(
    List<ShapeChange> changes,
    int contractBefore,
    long filesBefore,
    List<Notice> notices,
    List<String> notes) {
  public Remarks(List<ShapeChange> changes, State state) {
    this(
        changes,
        state.contract().map(ContractVersion::number).orElse(0),
        state.files().stream().filter(DataFile::isCurated).count(),
        new ArrayList<>(),
        new ArrayList<>());
  }
}
