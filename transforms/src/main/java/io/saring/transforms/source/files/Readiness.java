package io.saring.transforms.source.files;

import io.saring.transforms.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When a file counts as completely written.
 *
 * @param quiet how long it must have been left alone
 * @param marker the ending of a second file that must lie beside it, or the empty string
 */
public record Readiness(Duration quiet, String marker) {
  public static final Readiness AT_ONCE = new Readiness(Duration.ZERO, "");

  boolean isMarker(String key) {
    return !marker.isEmpty() && key.endsWith(marker);
  }

  /** What the file is still waiting for, or null if it is ready. */
  @Nullable String awaited(Stored file, Map<String, Stored> listed, Instant now) {
    if (!quiet.isZero() && file.modified().plus(quiet).isAfter(now)) {
      return "it was written to within the quiet period of source.ready";
    }
    if (marker.isEmpty()) {
      return null;
    }
    // Both habits are common: orders.csv.done and orders.done.
    Stored flag =
        listed.getOrDefault(
            file.key() + marker, listed.get(file.key().replaceFirst("\\.[^./]*$", "") + marker));
    return flag == null ? "its " + marker + " file is not there yet" : null;
  }
}
