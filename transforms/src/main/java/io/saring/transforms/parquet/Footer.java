package io.saring.transforms.parquet;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SeekableByteChannel;
import org.apache.parquet.format.Util;

/** What a whole Parquet file says about itself. */
public record Footer(long rows) {
  /** "PAR1", with which a file starts and ends. */
  static final int MAGIC = 0x31524150;

  /** The footer's length and the magic number. */
  static final int TAIL_BYTES = 2 * Integer.BYTES;

  /**
   * Reads the footer, and leaves the channel open.
   *
   * @throws IOException also if the file is not Parquet, is cut short or has a damaged footer
   */
  public static Footer read(SeekableByteChannel file) throws IOException {
    long end = file.size() - TAIL_BYTES;
    if (end < Integer.BYTES || readFully(file, 0, Integer.BYTES).getInt() != MAGIC) {
      throw new IOException("not a Parquet file: it is too short or does not start with PAR1.");
    }
    ByteBuffer tail = readFully(file, end, TAIL_BYTES);
    int length = tail.getInt();
    if (tail.getInt() != MAGIC) {
      throw new IOException("the Parquet file is cut short: it does not end with PAR1.");
    }
    if (length < 0 || length > end - Integer.BYTES) {
      throw new IOException("the Parquet footer is damaged: it is longer than the file.");
    }
    byte[] footer = readFully(file, end - length, length).array();
    try {
      return new Footer(Util.readFileMetaData(new ByteArrayInputStream(footer)).getNum_rows());
    } catch (IOException | RuntimeException e) {
      // Thrift reports some kinds of damage with unchecked exceptions.
      throw new IOException("the Parquet footer is damaged: it does not parse.", e);
    }
  }

  private static ByteBuffer readFully(SeekableByteChannel file, long position, int length)
      throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    file.position(position);
    while (bytes.hasRemaining()) {
      if (file.read(bytes) < 0) {
        throw new EOFException("the Parquet file shrank while its footer was read.");
      }
    }
    return bytes.flip();
  }
}
