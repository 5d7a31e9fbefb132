package io.saring.transforms.parquet;

import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import java.io.IOException;
import org.apache.parquet.column.values.ValuesReader;

/** Gathers the values of one column chunk, without its nulls, a block at a time. */
interface ValueReader {
  void loadDictionary(ValuesReader page, int count, int pageBytes) throws IOException;

  void startBlock(int expected);

  /** Adds at least one value. */
  void read(ValuesReader page, int count) throws IOException;

  /** Adds at least one value of the dictionary. */
  void lookUp(Runs ids, int count) throws BadParquetException;

  /** The block's values, with a fault for each that its type cannot hold. */
  Vector endBlock(Faults faults);
}
