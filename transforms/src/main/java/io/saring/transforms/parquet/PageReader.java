package io.saring.transforms.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;

/** The pages of one column chunk, read from the file one after another. */
final class PageReader {
  private static final int USUAL_HEADER_BYTES = 1 << 10;
  private static final int MAX_HEADER_BYTES = 16 << 20;

  /** What the readers of one file share. */
  record Source(
      SeekableByteChannel file, long size, Decompressor decompressor, Allowance allowance) {}

  private final Source source;
  private final CompressionCodec codec;
  private final int readAhead;
  private long position;
  private long unfetched;
  private PageBytes fetched = PageBytes.NONE;
  private byte[] expanded = new byte[0];

  PageReader(Source source, ColumnMetaData chunk, int readAhead) throws BadParquetException {
    this.source = source;
    this.readAhead = readAhead;
    codec = chunk.getCodec();
    position = Footer.startOf(chunk);
    unfetched = chunk.getTotal_compressed_size();
    if (position < 0 || unfetched < 0 || unfetched > source.size() - position) {
      throw BadParquetException.damaged("a column lies outside the file");
    }
  }

  PageHeader nextHeader() throws IOException {
    for (int wanted = USUAL_HEADER_BYTES; wanted <= MAX_HEADER_BYTES; wanted *= 4) {
      fetch(wanted);
      PageHeader header = new PageHeader();
      int length = Thrift.read(header, fetched.data, fetched.position(), fetched.remaining());
      if (length != Thrift.UNPARSABLE) {
        fetched.take(length);
        return header;
      }
    }
    throw BadParquetException.damaged("a page header does not parse");
  }

  /** The bytes that follow a header, as they are stored. They last until the next header. */
  PageBytes body(PageHeader header) throws IOException {
    fetch(header.getCompressed_page_size());
    PageBytes body = fetched.slice(header.getCompressed_page_size());
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body.data, body.position(), body.remaining());
      if ((int) checksum.getValue() != header.getCrc()) {
        throw BadParquetException.damaged("a page does not match its checksum");
      }
    }
    return body;
  }

  /** Decompressed bytes, which last until the next header. */
  PageBytes expand(PageBytes stored, int size) throws BadParquetException {
    if (codec == CompressionCodec.UNCOMPRESSED) {
      return stored;
    }
    if (size < 0) {
      throw BadParquetException.damaged("a page has a negative size");
    }
    if (size > 0) {
      expanded = roomFor(size, expanded);
      source.decompressor().expand(codec, stored, expanded, size);
    }
    return new PageBytes(expanded, 0, size);
  }

  /** Has so many bytes at hand, or all that the chunk has left. */
  private void fetch(int wanted) throws IOException {
    int kept = fetched.remaining();
    if (kept >= wanted || unfetched == 0) {
      return;
    }
    int size = (int) Math.min(Math.max(wanted, readAhead), kept + unfetched);
    byte[] buffer = roomFor(size, fetched.data);
    System.arraycopy(fetched.data, fetched.position(), buffer, 0, kept);
    Footer.fill(ByteBuffer.wrap(buffer, kept, size - kept), source.file(), position);
    position += size - kept;
    unfetched -= size - kept;
    fetched = new PageBytes(buffer, 0, size);
  }

  private byte[] roomFor(int size, byte[] buffer) throws BadParquetException {
    if (size <= buffer.length) {
      return buffer;
    }
    source.allowance().forRowGroup(size - buffer.length);
    return new byte[size];
  }
}
