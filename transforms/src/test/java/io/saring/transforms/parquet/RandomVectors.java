package io.saring.transforms.parquet;

import io.saring.schemas.block.Block;
import io.saring.schemas.block.BytesVector;
import io.saring.schemas.block.DictionaryVector;
import io.saring.schemas.block.DoubleVector;
import io.saring.schemas.block.ListVector;
import io.saring.schemas.block.LongVector;
import io.saring.schemas.block.StructVector;
import io.saring.schemas.block.Vector;
import io.saring.schemas.block.WideVector;
import io.saring.schemas.type.Field;
import io.saring.schemas.type.Type;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Lays out the values of {@link RandomColumns} in any of the ways that a vector may: plain or as a
 * dictionary, with repeated and unused values, gaps between lists, and rubbish under nulls.
 */
public final class RandomVectors {
  private final Random random;

  public RandomVectors(Random random) {
    this.random = random;
  }

  /** A block in which {@code rows[from..to)} hold the wanted rows. */
  public record Selection(Block block, int[] rows, int from, int to) {}

  /** Hides the rows, perhaps out of order, among others that may be null in required fields. */
  public Selection scatter(List<Field> fields, List<Object> rows) {
    List<Object> all = new ArrayList<>(rows);
    all.addAll(new RandomColumns(random).rows(fields, random.nextInt(4)));
    all.addAll(Collections.nCopies(random.nextInt(3), null));
    List<Integer> places = new ArrayList<>(IntStream.range(0, all.size()).boxed().toList());
    if (random.nextBoolean()) {
      Collections.shuffle(places, random);
    }
    List<Object> placed = new ArrayList<>(all);
    int from = random.nextInt(3);
    int[] selected = new int[from + all.size()];
    for (int i = 0; i < all.size(); i++) {
      placed.set(places.get(i), all.get(i));
      selected[from + i] = places.get(i);
    }
    return new Selection(block(fields, placed), selected, from, from + rows.size());
  }

  public Block block(List<Field> fields, List<Object> rows) {
    return new Block(rows.size(), members(fields, rows));
  }

  public Vector vector(Type type, List<Object> values) {
    return random.nextInt(3) == 0 ? dictionary(type, values) : plain(type, values);
  }

  private Vector dictionary(Type type, List<Object> values) {
    List<Object> entries = new ArrayList<>();
    entries.add(random.nextBoolean() ? null : rubbish(type));
    Map<Object, Integer> known = new HashMap<>();
    int[] ids = new int[values.size()];
    for (int row = 0; row < ids.length; row++) {
      Object value = values.get(row);
      if (!known.containsKey(value) || random.nextInt(20) == 0) {
        known.put(value, entries.size());
        entries.add(value);
      }
      ids[row] = known.get(value);
    }
    return new DictionaryVector(ids.length, ids, plain(type, entries));
  }

  private Vector plain(Type type, List<Object> values) {
    int size = values.size();
    boolean[] flags = new boolean[size];
    Object filler = rubbish(type);
    List<Object> filled = new ArrayList<>();
    boolean anyNull = false;
    for (int row = 0; row < size; row++) {
      flags[row] = values.get(row) == null;
      anyNull |= flags[row];
      filled.add(flags[row] ? filler : values.get(row));
    }
    boolean[] nulls = anyNull || random.nextBoolean() ? flags : null;
    return switch (type.storage()) {
      case LONG -> new LongVector(size, filled.stream().mapToLong(v -> (Long) v).toArray(), nulls);
      case DOUBLE ->
          new DoubleVector(size, filled.stream().mapToDouble(v -> (Double) v).toArray(), nulls);
      case WIDE ->
          new WideVector(
              size, filled.stream().map(BigInteger.class::cast).toArray(BigInteger[]::new), nulls);
      case BYTES -> bytes(filled, nulls);
      case LIST -> lists(type.element(), filled, nulls);
      case STRUCT -> new StructVector(size, members(type.fields(), filled), nulls);
    };
  }

  private static Vector bytes(List<Object> values, boolean[] nulls) {
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    int[] starts = new int[values.size()];
    int[] ends = new int[values.size()];
    for (int row = 0; row < starts.length; row++) {
      starts[row] = data.size();
      data.writeBytes(HexFormat.of().parseHex((String) values.get(row)));
      ends[row] = data.size();
    }
    return new BytesVector(starts.length, data.toByteArray(), starts, ends, nulls);
  }

  private Vector lists(Type element, List<Object> values, boolean[] nulls) {
    List<Object> elements = new ArrayList<>();
    int[] starts = new int[values.size()];
    int[] ends = new int[values.size()];
    for (int row = 0; row < starts.length; row++) {
      if (random.nextInt(10) == 0) {
        elements.add(null);
      }
      starts[row] = elements.size();
      elements.addAll((List<?>) values.get(row));
      ends[row] = elements.size();
    }
    return new ListVector(starts.length, vector(element, elements), starts, ends, nulls);
  }

  private List<Vector> members(List<Field> fields, List<Object> structs) {
    List<Vector> members = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      List<Object> values = new ArrayList<>();
      for (Object struct : structs) {
        values.add(struct == null ? null : ((List<?>) struct).get(i));
      }
      members.add(vector(fields.get(i).type(), values));
    }
    return members;
  }

  /** A value that would show in the statistics if it leaked. */
  private static Object rubbish(Type type) {
    return switch (type.storage()) {
      case LONG -> -123_456_789_012_345L;
      case DOUBLE -> Double.NaN;
      case WIDE -> BigInteger.TEN.pow(50);
      case BYTES -> "fffffe";
      case LIST -> Collections.singletonList(null);
      case STRUCT -> Collections.nCopies(type.fields().size(), null);
    };
  }
}
