package io.saring.transforms.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.Serializable;

/**
 * One run's unpublished work.
 *
 * @param run a name that no other run has
 */
public record Staging(Lake lake, String run) implements Serializable {
  public Store store() {
    return lake.store();
  }

  public String folder() {
    return lake.staging() + run + "/";
  }

  /**
   * Where a file waits that is bound for this key of the lake. Files are spread over many folders,
   * because Beam lists the whole folder of each file that it finishes.
   */
  public String key(String lakeKey) {
    return folder() + name(lakeKey);
  }

  /** The part of {@link #key} below the {@link #folder}. */
  public static String name(String lakeKey) {
    String hash = Hashing.sha256().hashString(lakeKey, UTF_8).toString();
    return "files/" + hash.substring(0, 2) + "/" + hash.substring(2, 32);
  }

  /** A place for something that never leaves staging. */
  public String scratch(String name) {
    return folder() + name;
  }
}
