package io.saring.transforms.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Hands the values of a page to parquet-java's reader for their encoding. Those readers believe
 * every count and length, so these are checked first.
 */
final class PageValues {
  private static final int MAX_DELTA_BLOCK = 1 << 16;

  private final ValuesReader reader;
  private long left;

  PageValues(
      PrimitiveType type, Encoding encoding, PageBytes page, int entries, Allowance.Share share)
      throws IOException {
    ColumnDescriptor column = new ColumnDescriptor(new String[] {type.getName()}, type, 0, 0);
    reader = encoding.getValuesReader(column, ValuesType.VALUES);
    left =
        switch (encoding) {
          case PLAIN -> plainValues(type.getPrimitiveTypeName(), page.copy(), entries);
          case RLE -> Runs.held(page.copy().sized().stream(), 1, entries, share);
          case DELTA_BINARY_PACKED -> deltas(page.stream(), entries, share, 1);
          case DELTA_LENGTH_BYTE_ARRAY -> lengths(page.copy(), entries, share, 1);
          case DELTA_BYTE_ARRAY -> lengths(page.copy(), entries, share, 2);
          case BYTE_STREAM_SPLIT -> {
            share.atLeast(page.remaining());
            yield entries;
          }
          default -> 0;
        };
    reader.initFromPage((int) Math.min(entries, left), page.stream());
  }

  /** The reader, from which the caller then takes so many values. */
  ValuesReader take(int count) throws BadParquetException {
    left -= count;
    if (left < 0) {
      throw BadParquetException.shortPage();
    }
    return reader;
  }

  /** The library reads missing booleans as false, and steps back at a negative length. */
  private static long plainValues(PrimitiveTypeName type, PageBytes page, int entries)
      throws BadParquetException {
    if (type != PrimitiveTypeName.BINARY) {
      return (long) page.remaining() * Byte.SIZE;
    }
    int count = 0;
    for (; count < entries && page.remaining() >= Integer.BYTES; count++) {
      page.sized();
    }
    return count;
  }

  /** The library unpacks each of a page's lists of deltas whole, into an array of longs. */
  private static int deltas(ByteBufferInputStream in, int entries, Allowance.Share share, int lists)
      throws IOException {
    int block = BytesUtils.readUnsignedVarInt(in);
    int miniblocks = BytesUtils.readUnsignedVarInt(in);
    int count = BytesUtils.readUnsignedVarInt(in);
    if (miniblocks < 1
        || miniblocks > block
        || block > MAX_DELTA_BLOCK
        || count < 0
        || count > entries) {
      throw BadParquetException.damaged("a page of deltas has impossible sizes");
    }
    share.atLeast(((long) count + block) * Long.BYTES * lists);
    return count;
  }

  /** No value, nor the start that it shares with the one before, is longer than its page. */
  private static int lengths(PageBytes page, int entries, Allowance.Share share, int lists)
      throws IOException {
    int longest = page.remaining();
    int count = 0;
    for (int list = 0; list < lists; list++) {
      count = deltas(page.stream(), entries, share, lists);
      ValuesReader lengths = new DeltaBinaryPackingValuesReader();
      ByteBufferInputStream in = page.stream();
      lengths.initFromPage(count, in);
      page.take((int) in.position());
      for (int i = 0; i < count; i++) {
        if (Integer.compareUnsigned(lengths.readInteger(), longest) > 0) {
          throw BadParquetException.impossibleLength();
        }
      }
    }
    return count;
  }
}
