package io.saring.transforms.ledger;

import io.saring.transforms.store.Zone;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file in the lake.
 *
 * @param parts where its rows came from, in their order
 * @param keys bounds on its keys, if the table has a key and they are known
 */
public record DataFile(String key, long bytes, List<Part> parts, @Nullable KeyRange keys) {
  /**
   * A run of rows.
   *
   * @param origin the delivery that gave them. In the curated and removed zones of a table with a
   *     key, the commit that put them there
   */
  public record Part(long origin, long rows) {}

  public long rows() {
    return parts.stream().mapToLong(Part::rows).sum();
  }

  public Zone zone() {
    return Zone.of(key);
  }

  public boolean isCurated() {
    return zone() == Zone.CURATED;
  }

  /** Its folder, with the slash. */
  public String folder() {
    return key.substring(0, key.lastIndexOf('/') + 1);
  }

  /** Its folders below the dataset's, such as {@code tanggal=2026-01-15}. */
  public String partition() {
    int start = key.indexOf('/', key.indexOf('/') + 1) + 1;
    return key.substring(start, Math.max(start, key.lastIndexOf('/')));
  }

  /** The rows whose origin passes a test. */
  public BitSet rowsFrom(LongPredicate origin) {
    BitSet rows = new BitSet();
    int first = 0;
    for (Part part : parts) {
      int end = Math.toIntExact(first + part.rows());
      rows.set(first, end, origin.test(part.origin()));
      first = end;
    }
    return rows;
  }

  public DataFile with(@Nullable KeyRange newKeys) {
    return new DataFile(key, bytes, parts, newKeys);
  }
}
