package io.saring.transforms.parquet;

import io.saring.schemas.block.Vector;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;

/** The values of one column chunk, without its nulls, numbered from 0. */
interface ChunkValues {
  int NO_LIMIT = Integer.MAX_VALUE;

  /** Takes the first {@code count} of the rows as the next chunk, and chooses their encoding. */
  Encoding load(PrimitiveType type, Vector vector, int[] rows, int count);

  /** The dictionary, if that encoding was chosen. */
  ChunkDictionary dictionary();

  /** Writes a range in the chosen encoding, if that needs no dictionary. */
  void put(int from, int to, ByteSink out);

  /** The value, after {@code from}, at which a page that starts there has grown too large. */
  int pageLimit(int from);

  /** Records the least and the greatest of a range that is not empty. */
  void addBounds(int from, int to, Statistics<?> statistics);
}
