package io.saring.pipeline.ops.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.saring.schemas.block.Block;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** The text of one block after another, made a bounded piece at a time. */
final class Lines {
  private static final int PIECE_BYTES = 16 << 20;

  private final List<Field> fields;
  private final TextCells cells;
  private final TextBuffer buffer = new TextBuffer();
  private final Cell[] columns;

  /** What comes before each value and after the last, with room to be copied by the word. */
  private final byte[][] glue;

  private final int[] glueLengths;
  private int row;
  private int size;

  /** Takes one more piece of glue than there are fields. */
  Lines(List<Field> fields, Dialect dialect, List<String> glue) {
    this.fields = fields;
    cells = new TextCells(dialect);
    columns = new Cell[fields.size()];
    List<byte[]> encoded = glue.stream().map(text -> text.getBytes(UTF_8)).toList();
    glueLengths = encoded.stream().mapToInt(bytes -> bytes.length).toArray();
    this.glue =
        encoded.stream()
            .map(bytes -> Arrays.copyOf(bytes, bytes.length + TextBuffer.SHORT))
            .toArray(byte[][]::new);
  }

  /** Spells the first piece, which is usually the whole block. */
  Lines start(Block block) {
    Arrays.setAll(columns, i -> cells.of(fields.get(i).type(), block.column(i), buffer));
    row = 0;
    size = block.size();
    spellPiece();
    return this;
  }

  /** Writes that piece and all the others. */
  void drainTo(OutputStream out) throws IOException {
    while (buffer.size() > 0) {
      buffer.drainTo(out);
      spellPiece();
    }
  }

  private void spellPiece() {
    while (row < size && buffer.size() < PIECE_BYTES) {
      spellRow(row++);
    }
  }

  private void spellRow(int index) {
    for (int i = 0; i < columns.length; i++) {
      putGlue(i);
      columns[i].write(index);
    }
    putGlue(columns.length);
  }

  private void putGlue(int index) {
    if (glueLengths[index] == 1) {
      buffer.put((char) glue[index][0]);
    } else {
      buffer.put(glue[index], 0, glueLengths[index]);
    }
  }
}
