package io.saring.transforms.parquet;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.Interner;
import org.apache.parquet.column.statistics.Statistics;

/** A dictionary of byte strings. Its work grows with the rows chosen, never with their vector. */
final class BinaryDictionary extends ChunkDictionary {
  private Binaries source = Binaries.NONE;
  private int[] rows = new int[0];
  private final Interner interner = new Interner();
  private long bytes;
  private Binaries distinct = Binaries.NONE;

  /**
   * Per row of the source: its id plus one, or 0. Thus a value of a dictionary vector is hashed
   * once, however many rows point at it. All zero between chunks.
   */
  private int[] knownIds = new int[0];

  private int[] knownRows = new int[0];
  private int known;

  /** Per id: 1 if it is in {@link #pageIds}. All zero between pages. */
  private int[] inPage = new int[0];

  private int[] pageIds = new int[0];

  /** Tells whether the first {@code count} of the rows suit a dictionary. */
  boolean build(Binaries source, int[] rows, int count) {
    this.source = source;
    this.rows = rows;
    knownRows = Scratch.atLeast(knownRows, count);
    boolean built = build(count);
    while (known > 0) {
      knownIds[knownRows[--known]] = 0;
    }
    distinct = built ? new Binaries(interner.values(), source.decimals()) : Binaries.NONE;
    return built;
  }

  @Override
  int size() {
    return interner.size();
  }

  @Override
  void clear(int maxSize) {
    interner.clear();
    bytes = 0;
    knownIds = Scratch.atLeast(knownIds, source.vector().size());
  }

  @Override
  boolean assignIds(int from, int to, int maxSize) {
    for (int i = from; i < to; i++) {
      int row = rows[i];
      if (knownIds[row] == 0) {
        intern(row);
        if (size() > maxSize || bytes > MAX_BYTES) {
          return false;
        }
      }
      ids[i] = knownIds[row] - 1;
    }
    return true;
  }

  private void intern(int row) {
    BytesVector vector = source.vector();
    int newId = size();
    int id = interner.intern(vector.data(), vector.starts()[row], vector.ends()[row]);
    bytes += id == newId ? Integer.BYTES + source.length(row) : 0;
    knownIds[row] = id + 1;
    knownRows[known++] = row;
  }

  @Override
  void putValues(ByteSink out) {
    for (int id = 0; id < size(); id++) {
      distinct.putPlain(id, out);
    }
  }

  /** Records the bounds of a range of the chunk, comparing each distinct value only once. */
  void addBounds(int from, int to, Statistics<?> statistics) {
    inPage = Scratch.atLeast(inPage, size());
    pageIds = Scratch.atLeast(pageIds, size() + 1);
    int count = collectPageIds(from, to);
    for (int i = 0; i < count; i++) {
      inPage[pageIds[i]] = 0;
    }
    distinct.addBounds(pageIds, 0, count, statistics);
  }

  private int collectPageIds(int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      // No branch: an id that is already listed is overwritten by the next.
      int id = ids[i];
      pageIds[count] = id;
      count += 1 - inPage[id];
      inPage[id] = 1;
    }
    return count;
  }
}
