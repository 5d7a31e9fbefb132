package io.saring.transforms.parquet;

import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.Faults;
import io.saring.schemas.block.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;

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
  private ByteSink data = new ByteSink();

  /** Per value: its id while all come from the dictionary, and its start afterwards. */
  private int[] places = new int[0];

  /** Empty while all values come from the dictionary. */
  private int[] ends = new int[0];

  private int size;
  private int expectedBytes;

  /** Where {@link #data} has a copy of the dictionary, if the block mixes both kinds of page. */
  private int dictionaryAt = ABSENT;

  BinaryReader(int fixedLength, Meaning meaning, Allowance allowance) {
    this.fixedLength = fixedLength;
    this.meaning = meaning;
    this.allowance = allowance;
    converted = meaning.conversion().apply(dictionary, dictionaryFaults);
  }

  @Override
  public void loadDictionary(ValuesReader page, int count, int pageBytes) throws IOException {
    allowance.forRowGroup(pageBytes + (long) count * Long.BYTES);
    // One spare row stands for null.
    int[] starts = new int[count + 1];
    int[] stops = new int[count + 1];
    ByteSink copy = new ByteSink();
    copy.reserve(pageBytes);
    for (int i = 0; i < count; i++) {
      starts[i] = copy.size();
      page.readBytes().writeTo(copy);
      stops[i] = copy.size();
    }
    dictionary = new BytesVector(count, copy.array(), starts, stops, null);
    dictionaryFaults = new Faults();
    converted = meaning.conversion().apply(dictionary, dictionaryFaults);
  }

  @Override
  public void read(ValuesReader page, int count) throws IOException {
    makeRoom(count);
    leaveDictionary();
    for (int end = size + count; size < end; size++) {
      Binary value = page.readBytes();
      if (fixedLength != VARYING && value.length() != fixedLength) {
        throw BadParquetException.impossibleLength();
      }
      allowance.forBlock(value.length());
      places[size] = data.size();
      value.writeTo(data);
      ends[size] = data.size();
    }
  }

  @Override
  public void lookUp(Runs ids, int count) throws BadParquetException {
    makeRoom(count);
    ids.read(places, size, count, dictionary.size() - 1);
    if (ends.length > 0) {
      resolveIds(size, size + count);
    }
    size += count;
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
      allowance.forBlock(dictionary.data().length);
      data.put(dictionary.data(), 0, dictionary.data().length);
    }
    for (int i = from; i < to; i++) {
      ends[i] = dictionaryAt + dictionary.ends()[places[i]];
      places[i] = dictionaryAt + dictionary.starts()[places[i]];
    }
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

  private void makeRoom(int count) {
    if (size + count > places.length) {
      places = Arrays.copyOf(places, Math.max(size + count, 2 * size));
      ends = ends.length == 0 ? ends : Arrays.copyOf(ends, places.length);
    }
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
