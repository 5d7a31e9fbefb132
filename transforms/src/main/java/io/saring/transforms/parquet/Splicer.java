package io.saring.transforms.parquet;

import com.google.common.io.CountingOutputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Writes a file whose column chunks are copied, undecoded, from other files. */
final class Splicer {
  private static final int COPY_BYTES = 1 << 18;

  private final CountingOutputStream out;
  private final ByteBuffer buffer = ByteBuffer.allocate(COPY_BYTES);
  private final List<RowGroup> groups = new ArrayList<>();
  private final List<Copied> copied = new ArrayList<>();
  private long rows;

  /** A chunk of a file, whose entry in that file's footer is taken over and changed. */
  record Chunk(SeekableByteChannel file, ColumnChunk entry) {}

  private record Copied(Chunk chunk, long shift) {}

  Splicer(OutputStream out) throws IOException {
    this.out = new CountingOutputStream(new BufferedOutputStream(out, COPY_BYTES));
    putInt(Footer.MAGIC);
  }

  void addRowGroup(long size, List<Chunk> chunks) throws IOException {
    long start = out.getCount();
    long uncompressed = 0;
    for (Chunk chunk : chunks) {
      ColumnMetaData column = chunk.entry().getMeta_data();
      long from = Footer.startOf(column);
      long shift = out.getCount() - from;
      copy(chunk.file(), from, column.getTotal_compressed_size());
      column.setData_page_offset(column.getData_page_offset() + shift);
      if (column.isSetDictionary_page_offset()) {
        column.setDictionary_page_offset(column.getDictionary_page_offset() + shift);
      }
      uncompressed += column.getTotal_uncompressed_size();
      copied.add(new Copied(chunk, shift));
    }
    groups.add(
        new RowGroup(chunks.stream().map(Chunk::entry).toList(), uncompressed, size)
            .setFile_offset(start)
            .setTotal_compressed_size(out.getCount() - start)
            .setOrdinal((short) groups.size()));
    rows += size;
  }

  /** Writes the page indexes, and a footer like the template's but for its rows. */
  void finish(FileMetaData template) throws IOException {
    for (Copied each : copied) {
      copyColumnIndex(each.chunk());
    }
    for (Copied each : copied) {
      moveOffsetIndex(each.chunk(), each.shift());
    }
    long start = out.getCount();
    Util.writeFileMetaData(template.deepCopy().setRow_groups(groups).setNum_rows(rows), out);
    putInt(Math.toIntExact(out.getCount() - start));
    putInt(Footer.MAGIC);
    out.flush();
  }

  private void copyColumnIndex(Chunk chunk) throws IOException {
    ColumnChunk entry = chunk.entry();
    if (entry.isSetColumn_index_offset()) {
      long start = out.getCount();
      copy(chunk.file(), entry.getColumn_index_offset(), entry.getColumn_index_length());
      entry.setColumn_index_offset(start);
    }
  }

  private void moveOffsetIndex(Chunk chunk, long shift) throws IOException {
    ColumnChunk entry = chunk.entry();
    if (!entry.isSetOffset_index_offset()) {
      return;
    }
    int length = entry.getOffset_index_length();
    byte[] bytes = Footer.readFully(chunk.file(), entry.getOffset_index_offset(), length).array();
    OffsetIndex index = new OffsetIndex();
    if (Thrift.read(index, bytes, 0, length) == Thrift.UNPARSABLE) {
      throw BadParquetException.damaged("a page index does not parse");
    }
    index.getPage_locations().forEach(page -> page.setOffset(page.getOffset() + shift));
    long start = out.getCount();
    Util.writeOffsetIndex(index, out);
    entry.setOffset_index_offset(start).setOffset_index_length((int) (out.getCount() - start));
  }

  private void copy(SeekableByteChannel file, long from, long length) throws IOException {
    for (long done = 0; done < length; done += buffer.limit()) {
      buffer.clear().limit((int) Math.min(COPY_BYTES, length - done));
      Footer.fill(buffer, file, from + done);
      out.write(buffer.array(), 0, buffer.limit());
    }
  }

  private void putInt(int value) throws IOException {
    out.write(
        ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(value).array());
  }
}
