package io.saring.transforms.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;

/** What a whole Parquet file says about itself. */
public record Footer(long rows) {
  /** "PAR1", with which a file starts and ends. */
  static final int MAGIC = 0x31524150;

  /** The footer's length and the magic number. */
  static final int TAIL_BYTES = 2 * Integer.BYTES;

  /** "PARE". */
  private static final int ENCRYPTED_MAGIC = 0x45524150;

  /** Parsed, a footer takes about ten times its length. */
  private static final int MAX_BYTES = 32 << 20;

  static final String ENCRYPTED = "the Parquet file is encrypted. Deliver it without encryption.";

  /**
   * Reads the footer, and leaves the channel open.
   *
   * @throws BadParquetException if the file is not Parquet, is cut short or has a damaged footer
   */
  public static Footer read(SeekableByteChannel file) throws IOException {
    return new Footer(metadata(file).getNum_rows());
  }

  static FileMetaData metadata(SeekableByteChannel file) throws IOException {
    long end = file.size() - TAIL_BYTES;
    int head = end < Integer.BYTES ? 0 : readFully(file, 0, Integer.BYTES).getInt();
    if (head != MAGIC) {
      throw new BadParquetException(
          head == ENCRYPTED_MAGIC
              ? ENCRYPTED
              : "not a Parquet file: it is too short or does not start with PAR1.");
    }
    ByteBuffer tail = readFully(file, end, TAIL_BYTES);
    int length = tail.getInt();
    if (tail.getInt() != MAGIC) {
      throw new BadParquetException("the Parquet file is cut short: it does not end with PAR1.");
    }
    if (length < 0 || length > end - Integer.BYTES) {
      throw new BadParquetException("the Parquet footer is damaged: it is longer than the file.");
    }
    if (length > MAX_BYTES) {
      throw new BadParquetException(
          "the Parquet footer is longer than the limit of 32 MiB. Write fewer, larger row groups.");
    }
    FileMetaData footer = new FileMetaData();
    if (Thrift.read(footer, readFully(file, end - length, length).array(), 0, length) < 0) {
      throw new BadParquetException("the Parquet footer is damaged: it does not parse.");
    }
    return footer;
  }

  /** Where a chunk's first page lies. Some writers give 0 for a page that they did not write. */
  static long startOf(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
  }

  static ByteBuffer readFully(SeekableByteChannel file, long position, int length)
      throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    fill(bytes, file, position);
    return bytes.flip();
  }

  static void fill(ByteBuffer bytes, SeekableByteChannel file, long position) throws IOException {
    file.position(position);
    while (bytes.hasRemaining()) {
      if (file.read(bytes) < 0) {
        throw new EOFException("the Parquet file shrank while it was read.");
      }
    }
  }
}
