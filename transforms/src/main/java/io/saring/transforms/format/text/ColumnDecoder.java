package io.saring.transforms.format.text;

import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.VectorBuilder;
import io.saring.schemas.contract.Column;

/** Fills one column of a block from the cells of its input fields. */
final class ColumnDecoder {
  private final Column column;
  private final int[] fields;
  private final ValueDecoder decoder;
  private final Vector fallback;
  private final VectorBuilder values;
  private Faults faults = new Faults();

  ColumnDecoder(Column column, int[] fields, ValueDecoder decoder, Vector fallback) {
    this.column = column;
    this.fields = fields;
    this.decoder = decoder;
    this.fallback = fallback;
    values = VectorBuilder.of(column.type(), 0);
  }

  void start(int capacity) {
    values.restart(capacity);
    faults = new Faults();
  }

  /** Appends rows whose cells lie row after row, {@code width} to a row. */
  void decode(byte[] text, long[] cells, int width, int rows) {
    VectorBuilder out = values;
    int only = fields.length == 1 ? fields[0] : -1;

    for (int row = 0, first = 0; row < rows; row++, first += width) {
      long cell = only >= 0 ? cells[first + only] : choose(text, cells, first);
      if (decoder.isAbsent(text, cell)) {
        out.addFrom(fallback, 0);
        continue;
      }
      Misfit misfit = decoder.add(text, cell, out);
      if (misfit != null) {
        fail(misfit);
      }
    }
  }

  /** How many values the lists and maps of this block hold so far. */
  long elements() {
    return NestedDecoder.values(column.type(), values) - values.size();
  }

  Vector build() {
    return values.build();
  }

  Faults faults() {
    return faults;
  }

  private void fail(Misfit misfit) {
    faults.add(values.size(), column.name() + misfit.path() + ": " + misfit.problem());
    values.addNull();
  }

  /** The first alternative that has a value, or else an explicit null. */
  private long choose(byte[] text, long[] cells, int first) {
    long chosen = Cell.ABSENT;
    for (int field : fields) {
      long cell = cells[first + field];
      if (!decoder.isAbsent(text, cell)) {
        if (!decoder.isNull(text, cell)) {
          return cell;
        }
        chosen = cell;
      }
    }
    return chosen;
  }
}
