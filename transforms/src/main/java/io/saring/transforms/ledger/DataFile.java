package io.saring.transforms.ledger;

/** A Parquet file in the lake, with the delivery that its rows came from. */
public record DataFile(String key, long delivery, long rows, long bytes) {
  public boolean isCurated() {
    return key.startsWith("curated/");
  }

  /** Its folders below the dataset's, such as {@code tanggal=2026-01-15}. */
  public String partition() {
    int start = key.indexOf('/', key.indexOf('/') + 1) + 1;
    return key.substring(start, Math.max(start, key.lastIndexOf('/')));
  }
}
