package io.saring.transforms.warehouse;

import io.saring.schemas.block.Block;
import io.saring.schemas.type.Field;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** Runs one statement for each row, in batches. */
final class SqliteBatch implements Feed.RowSink {
  private static final int BATCH_ROWS = 1024;

  private final PreparedStatement statement;
  private final List<SqliteValues> columns;
  private long changes;

  private SqliteBatch(PreparedStatement statement, List<Field> fields) {
    this.statement = statement;
    columns = fields.stream().map(field -> new SqliteValues(field.type())).toList();
  }

  /** Returns the number of rows that changed. */
  static long run(Connection connection, String sql, Rows rows) throws SQLException, IOException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      SqliteBatch batch = new SqliteBatch(statement, rows.fields());
      rows.source().accept(batch);
      return batch.changes;
    }
  }

  @Override
  public void accept(Block block, int from, int to, long delivery) throws IOException {
    SqliteValues.Reader[] readers = new SqliteValues.Reader[columns.size()];
    Arrays.setAll(readers, i -> columns.get(i).readerOf(block.column(i)));
    try {
      for (int start = from; start < to; start += BATCH_ROWS) {
        for (int row = start; row < Math.min(to, start + BATCH_ROWS); row++) {
          for (int i = 0; i < readers.length; i++) {
            statement.setObject(i + 1, readers[i].read(row));
          }
          statement.addBatch();
        }
        changes += Arrays.stream(statement.executeLargeBatch()).sum();
      }
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
