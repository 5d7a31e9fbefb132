package io.saring.transforms.stage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.saring.transforms.ledger.Delivery;
import io.saring.transforms.ledger.Json;
import io.saring.transforms.source.Notice;
import io.saring.transforms.store.Staging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The note that a fetch leaves in staging. It outlives a crash, so that the next run can adopt the
 * copy even if the source has gone.
 *
 * @param sha256 of the file's bytes, unless there is a notice
 * @param delivery the new delivery, unless the bytes were known or there is a notice
 */
public record Landing(
    long id,
    String path,
    String stamp,
    @Nullable String sha256,
    @Nullable Delivery delivery,
    boolean inPlace,
    @Nullable Notice notice) {
  private static final String FOLDER = "landed/";

  /** The notes in a staging folder, oldest first. */
  public static List<Landing> in(Staging staging) throws IOException {
    List<Landing> landings = new ArrayList<>();
    for (String name : staging.store().names(staging.scratch(FOLDER))) {
      try {
        landings.add(
            Json.parse(staging.store().read(staging.scratch(FOLDER + name)), Landing.class));
      } catch (JsonProcessingException cutShortByACrash) {
        // That fetch never finished, so its file counts as unseen.
      }
    }
    landings.sort(Comparator.comparingLong(Landing::id));
    return landings;
  }

  /** Where the delivery's bytes are until they are committed. */
  public String bytesIn(Staging staging) {
    String raw = requireNonNull(delivery).raw();
    return inPlace ? raw : staging.key(raw);
  }

  void writeTo(Staging staging) throws IOException {
    staging.store().write(staging.scratch(FOLDER + id + ".json"), Json.bytes(this));
  }
}
