package io.saring.transforms.parquet;

import io.saring.schemas.block.Faults;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import java.util.Arrays;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Reads booleans, integers and floating-point numbers, each as its bits. */
final class NumberReader implements ValueReader {
  private final PrimitiveTypeName type;
  private final Meaning meaning;
  private final Allowance allowance;
  private long[] dictionary = new long[0];
  private int[] found = new int[0];
  private long[] values = new long[0];
  private int size;

  NumberReader(PrimitiveTypeName type, Meaning meaning, Allowance allowance) {
    this.type = type;
    this.meaning = meaning;
    this.allowance = allowance;
  }

  @Override
  public void loadDictionary(ValuesReader page, int count, int pageBytes)
      throws BadParquetException {
    allowance.forRowGroup((long) count * Long.BYTES);
    dictionary = new long[count];
    fill(page, dictionary, 0, count);
  }

  @Override
  public void startBlock(int expected) {
    values = new long[expected];
    size = 0;
  }

  @Override
  public void read(ValuesReader page, int count) {
    int from = extend(count);
    fill(page, values, from, size);
  }

  @Override
  public void lookUp(Runs ids, int count) throws BadParquetException {
    int from = extend(count);
    found = Scratch.atLeast(found, count);
    ids.read(found, 0, count, dictionary.length - 1);
    for (int i = 0; i < count; i++) {
      values[from + i] = dictionary[found[i]];
    }
  }

  /** Makes room for more values, and returns where they start. */
  private int extend(int count) {
    if (size + count > values.length) {
      values = Arrays.copyOf(values, Math.max(size + count, 2 * size));
    }
    size += count;
    return size - count;
  }

  private void fill(ValuesReader page, long[] out, int from, int to) {
    if (type == PrimitiveTypeName.INT64) {
      for (int i = from; i < to; i++) {
        out[i] = page.readLong();
      }
    } else if (type == PrimitiveTypeName.INT32) {
      for (int i = from; i < to; i++) {
        out[i] = page.readInteger();
      }
    } else {
      for (int i = from; i < to; i++) {
        out[i] = page.readBoolean() ? 1 : 0;
      }
    }
  }

  @Override
  public Vector endBlock(Faults faults) {
    return meaning.conversion().apply(new LongVector(size, values, null), faults);
  }
}
