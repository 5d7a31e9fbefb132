package io.saring.transforms.parquet;

import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import org.apache.parquet.format.Encoding;

/** Gathers the values of one column chunk, without its nulls, a block at a time. */
interface ValueReader {
  void loadDictionary(PageBytes page, int count) throws BadParquetException;

  /** Tells whether the encoding is one that this kind of value has. */
  boolean startPage(Encoding encoding, PageBytes page) throws BadParquetException;

  void startBlock(int expected);

  /** Adds at least one value of the current page. */
  void read(int count) throws BadParquetException;

  /** The block's values, with a fault for each that its type cannot hold. */
  Vector endBlock(Faults faults);
}
