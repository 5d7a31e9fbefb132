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
  private VectorBuilder values;
  private Faults faults = new Faults();

  ColumnDecoder(Column column, int[] fields, ValueDecoder decoder, Vector fallback) {
    this.column = column;
    this.fields = fields;
    this.decoder = decoder;
    this.fallback = fallback;
    values = VectorBuilder.of(column.type(), 0);
  }

  void start(int capacity) {
    values = VectorBuilder.of(column.type(), capacity);
    faults = new Faults();
  }

  /** Appends rows whose cells lie row after row, {@code width} to a row. */
  void decode(byte[] text, long[] cells, int width, int rows) {
    VectorBuilder out = values;
    int only = fields.length == 1 ? fields[0] : -1;
    for (int row = 0, first = 0; row < rows; row++, first += width) {
      long cell = only >= 0 ? cells[first + only] : choose(cells, first);
      if (decoder.isAbsent(text, cell)) {
        out.addFrom(fallback, 0);
        continue;
      }
      String problem = decoder.add(text, cell, out);
      if (problem != null) {
        fail(text, cell, problem);
      }
    }
  }

  Vector build() {
    return values.build();
  }

  Faults faults() {
    return faults;
  }

  private void fail(byte[] text, long cell, String problem) {
    faults.add(values.size(), column.name() + ": " + decoder.quote(text, cell) + " " + problem);
    values.addNull();
  }

  /** The first alternative that has a value, or else an explicit null. */
  private long choose(long[] cells, int first) {
    long chosen = Cell.ABSENT;
    for (int field : fields) {
      long cell = cells[first + field];
      if (Cell.kind(cell) > Cell.NULL) {
        return cell;
      }
      chosen = chosen == Cell.ABSENT ? cell : chosen;
    }
    return chosen;
  }
}
