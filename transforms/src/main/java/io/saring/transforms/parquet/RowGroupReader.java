package io.saring.transforms.parquet;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** Reads some columns of one row group, keeping their leaves in step. */
final class RowGroupReader {
  private static final int READ_AHEAD_BYTES = 32 << 20;
  private static final int MAX_READ_AHEAD_PER_LEAF = 1 << 20;

  private final List<Node> columns;
  private final List<List<LeafReader>> readersByColumn = new ArrayList<>();
  private final List<LeafReader> readers = new ArrayList<>();
  private final Allowance allowance;
  private long rowsLeft;

  RowGroupReader(PageReader.Source source, RowGroup group, List<Node> columns, int leafCount)
      throws BadParquetException {
    this.columns = columns;
    allowance = source.allowance();
    allowance.startRowGroup();
    rowsLeft = group.getNum_rows();
    int readAhead = Math.min(MAX_READ_AHEAD_PER_LEAF, READ_AHEAD_BYTES / Math.max(1, leafCount));
    for (Node column : columns) {
      List<LeafReader> ofColumn = new ArrayList<>();
      for (Node.Leaf leaf : column.leaves()) {
        ColumnMetaData chunk = metadata(group.getColumns().get(leaf.index()), leaf);
        PageReader pages = new PageReader(source, chunk, readAhead);
        ofColumn.add(new LeafReader(leaf, pages, chunk.getNum_values(), allowance));
      }
      readersByColumn.add(ofColumn);
      readers.addAll(ofColumn);
    }
  }

  private static ColumnMetaData metadata(ColumnChunk chunk, Node.Leaf leaf)
      throws BadParquetException {
    if (chunk.isSetCrypto_metadata()) {
      throw new BadParquetException(Footer.ENCRYPTED);
    }
    if (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty()) {
      throw new BadParquetException(
          "the Parquet file only points to other files. Deliver those instead.");
    }
    if (!chunk.isSetMeta_data() || chunk.getMeta_data().getType() != leaf.element().getType()) {
      throw BadParquetException.damaged("a column does not match the schema");
    }
    return chunk.getMeta_data();
  }

  long rowsLeft() {
    return rowsLeft;
  }

  /** Reads from one row to {@code maxRows}, and stops early once past {@code maxBytes}. */
  ParquetDecoder.Decoded read(int maxRows, long maxBytes) throws IOException {
    int wanted = (int) Math.min(maxRows, rowsLeft);
    allowance.startBlock();
    readers.forEach(reader -> reader.startBlock(wanted));
    int size = 0;
    while (size < wanted && allowance.blockBytes() < maxBytes) {
      int step = wanted - size;
      for (LeafReader reader : readers) {
        step = Math.min(step, reader.rowsAtHand(wanted));
      }
      for (LeafReader reader : readers) {
        reader.take(step);
      }
      size += step;
    }
    rowsLeft -= size;
    for (int i = 0; rowsLeft == 0 && i < readers.size(); i++) {
      readers.get(i).checkSpent();
    }
    return assemble(size);
  }

  private ParquetDecoder.Decoded assemble(int size) throws BadParquetException {
    List<Vector> vectors = new ArrayList<>();
    List<Faults> faults = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      faults.add(new Faults());
      List<LeafReader.Column> leaves =
          readersByColumn.get(i).stream().map(LeafReader::endBlock).toList();
      vectors.add(new Assembler(leaves, faults.get(i)).build(columns.get(i), size));
    }
    return new ParquetDecoder.Decoded(new Block(size, vectors), faults);
  }
}
