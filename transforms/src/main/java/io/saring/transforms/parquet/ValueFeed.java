package io.saring.transforms.parquet;

import java.io.IOException;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Moves values from the pages of one column chunk to its {@link ValueReader}. */
final class ValueFeed {
  private final PrimitiveType type;
  private final ValueReader values;
  private final Allowance.Share share;
  private Encoding encoding = Encoding.PLAIN;
  private PageBytes page = PageBytes.NONE;
  private int entries;

  /** Neither is opened until a value is needed: a page of nulls may have no bytes at all. */
  private @Nullable PageValues stored;

  private @Nullable Runs ids;

  ValueFeed(PrimitiveType type, ValueReader values, Allowance.Share share) {
    this.type = type;
    this.values = values;
    this.share = share;
  }

  void loadDictionary(PageBytes bytes, int count) throws BadParquetException {
    try {
      PageValues plain = new PageValues(type, Encoding.PLAIN, bytes, count, share);
      values.loadDictionary(plain.take(count), count, bytes.remaining());
    } catch (IOException | RuntimeException e) {
      throw BadParquetException.undecodable(e);
    }
  }

  void startPage(org.apache.parquet.format.Encoding named, PageBytes bytes, int count) {
    encoding = Encoding.valueOf(named.name());
    page = bytes;
    entries = count;
    stored = null;
    ids = null;
  }

  void read(int count) throws BadParquetException {
    try {
      if (encoding.usesDictionary()) {
        if (ids == null) {
          int width = page.data[page.take(1)];
          ids = new Runs(page, width, entries, share);
        }
        values.lookUp(ids, count);
      } else {
        if (stored == null) {
          stored = new PageValues(type, encoding, page, entries, share);
        }
        values.read(stored.take(count), count);
      }
    } catch (IOException | RuntimeException e) {
      throw BadParquetException.undecodable(e);
    }
  }
}
