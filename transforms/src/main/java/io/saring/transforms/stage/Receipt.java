package io.saring.transforms.stage;

import io.saring.transforms.format.Span;
import io.saring.transforms.format.UnreadableException;
import io.saring.transforms.ledger.DataFile;
import io.saring.transforms.ledger.Json;
import io.saring.transforms.ledger.Tally;
import io.saring.transforms.store.Staging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What became of one slice. A commit takes a delivery only if its receipts cover it without a gap.
 *
 * @param rest the part that was left for another pass
 * @param partitions the accepted rows by folder
 * @param unreadable why the slice could not be read to its end
 */
public record Receipt(
    long delivery,
    Span span,
    @Nullable Slice rest,
    Tally tally,
    Map<String, Long> partitions,
    List<DataFile> files,
    @Nullable String unreadable) {
  private static final String FOLDER = "receipts/";

  public static Receipt of(Slice slice, Sieve.Result result, List<DataFile> files) {
    return new Receipt(
        slice.delivery().id(),
        slice.span(),
        result.rest(),
        result.tally(),
        result.partitions(),
        files,
        null);
  }

  public static Receipt of(Slice slice, UnreadableException fault) {
    return new Receipt(
        slice.delivery().id(),
        slice.span(),
        null,
        Tally.NOTHING,
        Map.of(),
        List.of(),
        fault.reason());
  }

  /** Reads the receipts in a staging folder and removes them, ready for another pass. */
  public static List<Receipt> collect(Staging staging) throws IOException {
    List<Receipt> receipts = new ArrayList<>();
    for (String name : staging.store().names(staging.scratch(FOLDER))) {
      receipts.add(Json.parse(staging.store().read(staging.scratch(FOLDER + name)), Receipt.class));
    }
    staging.store().deleteFolder(staging.scratch(FOLDER));
    return receipts;
  }

  /** The offset up to which the slice was read. */
  public long reached() {
    return rest == null ? span.end() : rest.span().start();
  }

  void writeTo(Staging staging) throws IOException {
    staging
        .store()
        .write(staging.scratch(FOLDER + delivery + "-" + span.start() + ".json"), Json.bytes(this));
  }
}
