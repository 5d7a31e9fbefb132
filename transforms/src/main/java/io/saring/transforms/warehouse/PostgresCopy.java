package io.saring.transforms.warehouse;

import io.saring.schemas.block.Block;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.postgresql.copy.CopyIn;

/** Streams blocks to the server in the binary format of COPY. */
final class PostgresCopy implements Feed.RowSink {
  private static final byte[] SIGNATURE = {
    'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xFF, '\r', '\n', 0
  };
  private static final int MESSAGE_BYTES = 1 << 16;
  private static final int END = -1;

  private final CopyIn copy;
  private final CopyBuffer out = new CopyBuffer();
  private final List<PostgresValues> columns;

  PostgresCopy(CopyIn copy, List<Field> fields) {
    this.copy = copy;
    columns = fields.stream().map(field -> new PostgresValues(field, out)).toList();
    out.put(SIGNATURE, 0, SIGNATURE.length);
    // No flags, and no extension of the header.
    out.putInt(0);
    out.putInt(0);
  }

  @Override
  public void accept(Block block, int from, int to, long delivery) throws IOException {
    PostgresValues.Writer[] writers = new PostgresValues.Writer[columns.size()];
    Arrays.setAll(writers, i -> columns.get(i).writerOf(block.column(i)));
    for (int row = from; row < to; row++) {
      out.putShort(writers.length);
      for (PostgresValues.Writer writer : writers) {
        writer.write(row);
      }
      if (out.size() >= MESSAGE_BYTES) {
        try {
          flush();
        } catch (SQLException e) {
          throw new IOException(e.getMessage(), e);
        }
      }
    }
  }

  /** Returns the number of rows that the server took. */
  long finish() throws SQLException {
    out.putShort(END);
    flush();
    return copy.endCopy();
  }

  private void flush() throws SQLException {
    copy.writeToCopy(out.array(), 0, out.size());
    out.clear();
  }
}
