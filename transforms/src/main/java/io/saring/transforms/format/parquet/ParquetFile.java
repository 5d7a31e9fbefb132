package io.saring.transforms.format.parquet;

import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import io.saring.transforms.format.Compression;
import io.saring.transforms.format.RawObject;
import io.saring.transforms.format.Span;
import io.saring.transforms.format.UnreadableException;
import io.saring.transforms.parquet.BadParquetException;
import io.saring.transforms.parquet.ParquetDecoder;
import io.saring.transforms.parquet.ParquetDecoder.Decoded;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A delivery's decoder, which tells damage from a failure of the store.
 *
 * <p>A row has no place in a file of columns, so its offset is as if all rows were the same length.
 * A span can then start at any row, and its length still says how much work it is.
 */
final class ParquetFile implements AutoCloseable {
  private final RawObject raw;
  private final Type int96;
  private final ParquetDecoder decoder;
  private final long rowBytes;

  private ParquetFile(RawObject raw, Type int96, ParquetDecoder decoder) {
    this.raw = raw;
    this.int96 = int96;
    this.decoder = decoder;
    rowBytes = Math.max(1, Math.round((double) raw.size() / Math.max(1, decoder.rows())));
  }

  static ParquetFile open(RawObject raw, Type int96) throws UnreadableException {
    if (Compression.ofFile(raw.name()) != Compression.NONE) {
      throw new UnreadableException(
          "a Parquet file cannot be read inside gzip or zstd. Deliver it as it is: its pages are compressed already.");
    }
    try {
      return new ParquetFile(raw, int96, ParquetDecoder.open(raw.store(), raw.key(), int96));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The same file, with all columns selected and a position of its own. */
  ParquetFile reopen() throws UnreadableException {
    return open(raw, int96);
  }

  List<Field> fields() {
    return decoder.fields();
  }

  long[] rowGroupStarts() {
    return decoder.rowGroupStarts();
  }

  long offsetOf(long row) {
    return row * rowBytes;
  }

  long rowAt(long offset) {
    return Math.min(offset / rowBytes, decoder.rows());
  }

  Span span(long fromRow, long endOffset) {
    return new Span(offsetOf(fromRow), endOffset, fromRow + 1);
  }

  void select(int[] columns) {
    decoder.select(columns);
  }

  void range(long fromRow, long toRow) {
    decoder.range(fromRow, toRow);
  }

  long position() {
    return decoder.position();
  }

  @Nullable Decoded next() throws UnreadableException {
    try {
      return decoder.nextWithFaults();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private static UnreadableException unreadable(IOException failure) {
    if (failure instanceof BadParquetException bad) {
      return new UnreadableException(bad.reason());
    }
    throw new UncheckedIOException(failure);
  }

  @Override
  public void close() {
    Uncheck.run(decoder::close);
  }
}
