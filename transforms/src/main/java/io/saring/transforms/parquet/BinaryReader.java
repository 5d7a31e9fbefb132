package io.saring.transforms.parquet;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** Reads byte strings. A block whose pages all use the dictionary stays a dictionary. */
final class BinaryReader implements ValueReader {
  static final int VARYING = -1;
  private static final int ABSENT = -1;

  private final int fixedLength;
  private final Meaning meaning;
  private final Allowance allowance;
  private BytesVector dictionary = Binaries.NONE.vector();
  private Vector converted;
  private Faults dictionaryFaults = new Faults();
  private Decoder page = count -> {};
  private long[] lengths = new long[0];
  private long[] prefixes = new long[0];
  private ByteSink data = new ByteSink();

  /** Per value: its id while all come from the dictionary, and its start afterwards. */
  private int[] places = new int[0];

  /** Empty while all values come from the dictionary. */
  private int[] ends = new int[0];

  private int size;
  private int expectedBytes;

  /** Where {@link #data} has a copy of the dictionary, if the block mixes both kinds of page. */
  private int dictionaryAt = ABSENT;

  private interface Decoder {
    void read(int count) throws BadParquetException;
  }

  BinaryReader(int fixedLength, Meaning meaning, Allowance allowance) {
    this.fixedLength = fixedLength;
    this.meaning = meaning;
    this.allowance = allowance;
    converted = meaning.conversion().apply(dictionary, dictionaryFaults);
  }

  @Override
  public void loadDictionary(PageBytes bytes, int count) throws BadParquetException {
    bytes.require((long) count * (fixedLength == VARYING ? Integer.BYTES : fixedLength));
    allowance.forRowGroup(bytes.remaining() + (long) count * Long.BYTES);
    // One spare row stands for null.
    int[] starts = new int[count + 1];
    int[] stops = new int[count + 1];
    int from = bytes.position();
    findPlain(bytes, starts, stops, 0, count, -from);
    byte[] copy = Arrays.copyOfRange(bytes.data, from, bytes.position());
    dictionary = new BytesVector(count, copy, starts, stops, null);
    dictionaryFaults = new Faults();
    converted = meaning.conversion().apply(dictionary, dictionaryFaults);
  }

  @Override
  public boolean startPage(Encoding encoding, PageBytes bytes) throws BadParquetException {
    Decoder decoder =
        switch (encoding) {
          case PLAIN -> plain(bytes);
          case PLAIN_DICTIONARY, RLE_DICTIONARY -> lookUp(HybridDecoder.ofIds(bytes));
          case DELTA_LENGTH_BYTE_ARRAY -> withPrefixes(null, bytes);
          case DELTA_BYTE_ARRAY -> withPrefixes(DeltaDecoder.detach(bytes), bytes);
          case BYTE_STREAM_SPLIT ->
              fixedLength == VARYING ? null : plain(bytes.interleave(fixedLength, allowance));
          default -> null;
        };
    page = decoder == null ? page : decoder;
    return decoder != null;
  }

  /** Copies the values in one piece, lengths and all. */
  private Decoder plain(PageBytes bytes) {
    return count -> {
      leaveDictionary();
      int from = bytes.position();
      findPlain(bytes, places, ends, size, size + count, data.size() - from);
      append(bytes.data, from, bytes.position() - from);
    };
  }

  private void findPlain(PageBytes bytes, int[] starts, int[] stops, int from, int to, int shift)
      throws BadParquetException {
    for (int i = from; i < to; i++) {
      int length = fixedLength == VARYING ? bytes.readInt() : fixedLength;
      starts[i] = bytes.take(length) + shift;
      stops[i] = starts[i] + length;
    }
  }

  private Decoder lookUp(HybridDecoder ids) {
    return count -> {
      ids.read(places, size, count, dictionary.size() - 1);
      if (ends.length > 0) {
        resolveIds(size, size + count);
      }
    };
  }

  /** Values that are stored without the start that they share with the one before, if any. */
  private Decoder withPrefixes(@Nullable DeltaDecoder prefixLengths, PageBytes bytes)
      throws BadParquetException {
    DeltaDecoder suffixLengths = DeltaDecoder.detach(bytes);
    ByteSink last = new ByteSink();
    return count -> {
      leaveDictionary();
      lengths = Scratch.atLeast(lengths, count);
      prefixes = Scratch.atLeast(prefixes, count);
      suffixLengths.read(lengths, 0, count);
      if (prefixLengths != null) {
        prefixLengths.read(prefixes, 0, count);
      }
      for (int i = 0; i < count; i++) {
        int prefix = prefixLengths == null ? 0 : (int) prefixes[i];
        int suffix = (int) lengths[i];
        if (prefix < 0
            || prefix > last.size()
            || (fixedLength != VARYING && prefix + suffix != fixedLength)) {
          throw BadParquetException.damaged("a value has an impossible length");
        }
        last.resize(prefix);
        last.put(bytes.data, bytes.take(suffix), suffix);
        places[size + i] = data.size();
        append(last.array(), 0, last.size());
        ends[size + i] = data.size();
      }
    };
  }

  private void leaveDictionary() throws BadParquetException {
    if (ends.length == 0) {
      ends = new int[places.length];
      data.reserve(expectedBytes);
      resolveIds(0, size);
    }
  }

  private void resolveIds(int from, int to) throws BadParquetException {
    if (dictionaryAt == ABSENT && from < to) {
      dictionaryAt = data.size();
      append(dictionary.data(), 0, dictionary.data().length);
    }
    for (int i = from; i < to; i++) {
      ends[i] = dictionaryAt + dictionary.ends()[places[i]];
      places[i] = dictionaryAt + dictionary.starts()[places[i]];
    }
  }

  private void append(byte[] bytes, int from, int length) throws BadParquetException {
    allowance.forBlock(length);
    data.put(bytes, from, length);
  }

  @Override
  public void startBlock(int expected) {
    expectedBytes = data.size() + data.size() / 16;
    data = new ByteSink();
    places = new int[expected];
    ends = new int[0];
    size = 0;
    dictionaryAt = ABSENT;
  }

  @Override
  public void read(int count) throws BadParquetException {
    if (size + count > places.length) {
      places = Arrays.copyOf(places, Math.max(size + count, 2 * size));
      ends = ends.length == 0 ? ends : Arrays.copyOf(ends, places.length);
    }
    page.read(count);
    size += count;
  }

  @Override
  public Vector endBlock(Faults faults) {
    if (ends.length > 0) {
      BytesVector stored = new BytesVector(size, data.array(), places, ends, null);
      return meaning.conversion().apply(stored, faults);
    }
    for (int i = 0; i < size && !dictionaryFaults.isEmpty(); i++) {
      if (dictionaryFaults.has(places[i])) {
        faults.add(i, dictionaryFaults.message(places[i]));
      }
    }
    DictionaryVector ids = new DictionaryVector(size, places, converted);
    return converted instanceof BytesVector ? ids : ids.flat();
  }
}
