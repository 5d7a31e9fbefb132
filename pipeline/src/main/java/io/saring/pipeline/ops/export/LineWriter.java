package io.saring.pipeline.ops.export;

import io.saring.schemas.block.Block;
import io.saring.schemas.text.ValueText;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.IntFunction;

/** Writes a line for each row: CSV as in RFC 4180, or JSON Lines. */
final class LineWriter implements RowWriter {
  private static final int WRITE_BYTES = 1 << 18;

  private final List<Field> fields;
  private final TextCells cells;
  private final OutputStream out;
  private final TextBuffer buffer = new TextBuffer();

  /** What comes before each value and after the last, one after another. */
  private final TextBuffer glue = new TextBuffer();

  private final int[] glueBounds;

  private LineWriter(
      List<Field> fields,
      Dialect dialect,
      IntFunction<String> before,
      String end,
      OutputStream out) {
    this.fields = fields;
    this.out = out;
    cells = new TextCells(dialect);
    glueBounds = new int[fields.size() + 2];
    for (int i = 0; i <= fields.size(); i++) {
      glue.put(i < fields.size() ? before.apply(i) : end);
      glueBounds[i + 1] = glue.size();
    }
  }

  static RowWriter csv(List<Field> fields, OutputStream out) {
    LineWriter writer = new LineWriter(fields, Dialect.CSV, i -> i == 0 ? "" : ",", "\r\n", out);
    for (int i = 0; i < fields.size(); i++) {
      Dialect.CSV.putText(fields.get(i).name(), writer.buffer);
      writer.putGlue(i + 1);
    }
    return writer;
  }

  static RowWriter jsonl(List<Field> fields, OutputStream out) {
    IntFunction<String> key =
        i -> (i == 0 ? "{" : ",") + ValueText.jsonString(fields.get(i).name()) + ":";
    return new LineWriter(fields, Dialect.JSON, key, "}\n", out);
  }

  @Override
  public void write(Block block) throws IOException {
    Cell[] columns = new Cell[fields.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = cells.of(fields.get(i).type(), block.column(i), buffer);
    }
    for (int row = 0; row < block.size(); row++) {
      putRow(columns, row);
      if (buffer.size() >= WRITE_BYTES) {
        buffer.drainTo(out);
      }
    }
  }

  private void putRow(Cell[] columns, int row) throws IOException {
    for (int i = 0; i < columns.length; i++) {
      putGlue(i);
      columns[i].write(row);
    }
    putGlue(columns.length);
  }

  private void putGlue(int index) {
    buffer.put(glue.array(), glueBounds[index], glueBounds[index + 1]);
  }

  @Override
  public void finish() throws IOException {
    buffer.drainTo(out);
    out.flush();
  }
}
