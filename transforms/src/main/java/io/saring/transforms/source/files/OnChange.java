package io.saring.transforms.source.files;

/** What other bytes at a known path mean. */
public enum OnChange {
  REPLACE,
  APPEND
}
