package io.saring.transforms.store;

import java.io.Serializable;

/** Where one dataset keeps things in a lake. */
public record Lake(Store store, String name) implements Serializable {
  public String raw() {
    return "raw/" + name + "/";
  }

  public String curated() {
    return folder(Zone.CURATED);
  }

  public String folder(Zone zone) {
    return zone.folder() + name + "/";
  }

  public String ledger() {
    return "ledger/" + name + "/";
  }

  public String staging() {
    return "staging/" + name + "/";
  }
}
