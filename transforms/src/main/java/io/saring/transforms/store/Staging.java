package io.saring.transforms.store;

import java.io.Serializable;

/**
 * One run's unpublished work. A file bound for the lake waits under the key that it will have.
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

  public String key(String lakeKey) {
    return folder() + lakeKey;
  }
}
