package io.saring.transforms.parquet;

import io.saring.schemas.block.Faults;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.Words;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/** Reads booleans, integers and floating-point numbers, each as its bits. */
final class NumberReader implements ValueReader {
  private final int width;
  private final Meaning meaning;
  private final Allowance allowance;
  private long[] dictionary = new long[0];
  private int[] ids = new int[0];
  private long[] values = new long[0];
  private int size;
  private Decoder page = (out, from, count) -> {};

  private interface Decoder {
    void read(long[] out, int from, int count) throws BadParquetException;
  }

  /** Takes values of 1, 32 or 64 bits. */
  NumberReader(int width, Meaning meaning, Allowance allowance) {
    this.width = width;
    this.meaning = meaning;
    this.allowance = allowance;
  }

  @Override
  public void loadDictionary(PageBytes bytes, int count) throws BadParquetException {
    bytes.require((long) count * width / Byte.SIZE);
    allowance.forRowGroup((long) count * Long.BYTES);
    dictionary = new long[count];
    plain(bytes).read(dictionary, 0, count);
  }

  @Override
  public boolean startPage(Encoding encoding, PageBytes bytes) throws BadParquetException {
    boolean flags = width == 1;
    Decoder decoder =
        switch (encoding) {
          case PLAIN -> plain(bytes);
          case PLAIN_DICTIONARY, RLE_DICTIONARY -> lookUp(HybridDecoder.ofIds(bytes), dictionary);
          case RLE ->
              flags
                  ? lookUp(new HybridDecoder(bytes.slice(bytes.readInt()), 1), new long[] {0, 1})
                  : null;
          case DELTA_BINARY_PACKED -> flags ? null : deltas(new DeltaDecoder(bytes));
          case BYTE_STREAM_SPLIT ->
              flags ? null : plain(bytes.interleave(width / Byte.SIZE, allowance));
          default -> null;
        };
    page = decoder == null ? page : decoder;
    return decoder != null;
  }

  private Decoder plain(PageBytes bytes) {
    byte[] data = bytes.data;
    if (width == Long.SIZE) {
      return (out, from, count) -> {
        int at = bytes.take((long) count * Long.BYTES);
        for (int i = 0; i < count; i++) {
          out[from + i] = Words.get(data, at + i * Long.BYTES);
        }
      };
    }
    if (width == Integer.SIZE) {
      return (out, from, count) -> {
        int at = bytes.take((long) count * Integer.BYTES);
        for (int i = 0; i < count; i++) {
          out[from + i] = (int) Words.get(data, at + i * Integer.BYTES);
        }
      };
    }
    long[] used = {0};
    return (out, from, count) -> {
      bytes.require((used[0] + count + 7) / Byte.SIZE);
      long first = (long) Byte.SIZE * bytes.position() + used[0];
      for (int i = 0; i < count; i++) {
        out[from + i] = PageBytes.bitsAt(data, first + i) & 1;
      }
      used[0] += count;
    };
  }

  private Decoder lookUp(HybridDecoder decoder, long[] table) {
    return (out, from, count) -> {
      ids = Scratch.atLeast(ids, count);
      int[] found = ids;
      decoder.read(found, 0, count, table.length - 1);
      for (int i = 0; i < count; i++) {
        out[from + i] = table[found[i]];
      }
    };
  }

  private Decoder deltas(DeltaDecoder decoder) {
    if (width == Long.SIZE) {
      return decoder::read;
    }
    return (out, from, count) -> {
      decoder.read(out, from, count);
      for (int i = from; i < from + count; i++) {
        out[i] = (int) out[i];
      }
    };
  }

  @Override
  public void startBlock(int expected) {
    values = new long[expected];
    size = 0;
  }

  @Override
  public void read(int count) throws BadParquetException {
    if (size + count > values.length) {
      values = Arrays.copyOf(values, Math.max(size + count, 2 * size));
    }
    page.read(values, size, count);
    size += count;
  }

  @Override
  public Vector endBlock(Faults faults) {
    return meaning.conversion().apply(new LongVector(size, values, null), faults);
  }
}
